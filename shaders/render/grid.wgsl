// Finds the square, hex or triangle under a point, as `Grid::locate` in src/grid/topology.rs does.

struct Spot {
    cell: vec2f,
    // The point's place in the box around that hex or triangle, from 0 to 1.
    within: vec2f,
    is_up: bool,
}

// Flat hexes are pointy ones with the axes swapped.
fn along_rows(point: vec2f) -> vec2f {
    return select(point, point.yx, FLAT_TOP != 0u);
}

fn locate(point: vec2f) -> Spot {
    if TRIANGLES != 0u {
        let own = fract(point);
        let is_up = own.x + own.y > 1.0;
        return Spot(floor(point), vec2(own.x + own.y / 2.0 - select(0.0, 0.5, is_up), own.y), is_up);
    }
    if HEXES != 0u {
        let own = along_rows(point) - 0.5;
        let below = fract(own.y);
        let across = own.x + below / 2.0;
        let is_upper = below < HEX_TIP - abs(across - floor(across + 0.5)) * 2.0 * (2.0 * HEX_TIP - 1.0);
        let found = select(vec2(floor(across), floor(own.y) + 1.0), vec2(floor(across + 0.5), floor(own.y)), is_upper);
        let step = own - found;
        return Spot(along_rows(found), along_rows(vec2(step.x + step.y / 2.0, step.y / (2.0 * HEX_TIP)) + 0.5), false);
    }
    return Spot(floor(point), fract(point), false);
}
