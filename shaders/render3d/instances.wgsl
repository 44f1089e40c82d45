// Stands the model of a cell's tile on the land. Twin of src/scene/instances.rs.

struct Tile {
    first_variant: u32,
    variant_count: u32,
    terraces: vec2u,
}

struct Lod {
    first_cluster: u32,
    clusters: u32,
    error: f32,
}

struct Variant {
    middle: vec2f,
    turn: f32,
    flags: u32,
    unit: f32,
    low: f32,
    high: f32,
    radius: f32,
    size: f32,
    lod_count: u32,
    lods: array<Lod, MOST_LODS>,
}

fn world_cell(index: u32, local: vec2u) -> vec2i {
    return eye.anchor + patches[index].first + vec2i(local);
}

// NO_SLOT if the tile shows no model.
fn model_variant(index: u32, layer: u32, local: vec2u) -> u32 {
    let tile = tile_at(patches[index].colors, layer, local);
    let count = tiles[tile].variant_count;
    if count == 0u {
        return NO_SLOT;
    }
    return tiles[tile].first_variant + variant_hash(layer, world_cell(index, local)) % count;
}

fn corners_of(index: u32, cell: vec2u) -> array<Corner, 4> {
    let first = corner_index(patches[index].relief, cell);
    return array(reliefs[first], reliefs[first + 1u], reliefs[first + CORNERS_ACROSS], reliefs[first + CORNERS_ACROSS + 1u]);
}

// The height of a variant's origin, which lies at `point` in its cell, and that of the water there.
fn foot(index: u32, local: vec2u, layer: u32, flags: u32, point: vec2f) -> vec2f {
    let at = clamp(vec2f(local) + point, vec2(0.0), vec2(f32(CHUNK_SIDE)));
    let cell = min(vec2u(at), vec2(CHUNK_SIDE - 1u));
    let around = corners_of(index, cell);
    let level = within(bitcast<vec4f>(vec4(around[0].x, around[1].x, around[2].x, around[3].x)), at - vec2f(cell));

    let own = corners_of(index, local);
    let terraces = terraces_of_cell(patches[index].colors, local, layer);
    let lifts = vec4(lift(own[0], terraces.x), lift(own[1], terraces.y), lift(own[2], terraces.z), lift(own[3], terraces.w));
    let outer = select(min(lifts.x, lifts.w), select(lifts.x, lifts.w, ((UP_LAYERS >> layer) & 1u) != 0u), TRIANGLES != 0u);
    let is_flipped = (own[0].y & SPLIT_DOWN_RIGHT) != 0u;
    let at_point = within(select(lifts, lifts.yxwz, is_flipped), saturate(select(point, vec2(1.0 - point.x, point.y), is_flipped)));
    var raised = select(min(outer, min(lifts.y, lifts.z)), at_point, (flags & IS_LOOSE) != 0u);
    raised = select(raised, max(raised, 0.0), (flags & FLOATS_AT_LEVEL) != 0u);
    raised = select(raised, max(raised, eye.water), (flags & FLOATS_AT_WATER) != 0u);

    let whole = vec4i(vec4(own[0].y, own[1].y, own[2].y, own[3].y) << vec4(16u)) >> vec4(16u);
    let is_wet = any(vec4f(whole) < vec4(eye.water * f32(STEPS)));
    return vec2(level + raised, select(DRY, level + eye.water, is_wet));
}
