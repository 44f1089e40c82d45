// Twin of src/fields/sample.rs. The including shader binds `lattice` and `fields`.

struct Window {
    x: i32,
    y: i32,
    shift: u32,
    side: u32,
    start: u32,
}

struct Octave {
    shift: u32,
    amplitude: i32,
    key: u32,
    field: u32,
    ridged: u32,
}

struct FieldTable {
    field_count: u32,
    warp_count: u32,
    octave_count: u32,
    blend_key: u32,
    solve_key: u32,
    member_key: u32,
    biome_rows: u32,
    stamp_count: u32,
    candidates: vec2u,
    slant: vec2i,
    blends: array<i32, MAX_FIELDS>,
    slopes: array<u32, MAX_FIELDS>,
    octaves: array<Octave, (MAX_FIELDS + 1u) * MAX_OCTAVES>,
}

struct Fields {
    table: FieldTable,
    // 64 bits, low word first.
    fitting: array<vec2u>,
}

fn spline(coordinate: i32, shift: u32) -> vec3i {
    let t = ((coordinate & ((1i << shift) - 1)) << 8u) >> shift;
    let before = ((256 - t) * (256 - t)) >> 4u;
    let after = (t * t) >> 4u;
    return vec3(before, 8192 - before - after, after);
}

fn lattice_row(first: u32, weights: vec3i) -> i32 {
    return dot(vec3(lattice[first], lattice[first + 1u], lattice[first + 2u]), weights) >> 13u;
}

fn long_wave(window: Window, field: u32, cell: vec2i) -> i32 {
    let point = vec2u((cell >> vec2(window.shift)) - vec2(window.x, window.y));
    let first = window.start + (field * window.side + point.y) * window.side + point.x;
    let across = spline(cell.x, window.shift);
    let rows = vec3(
        lattice_row(first, across),
        lattice_row(first + window.side, across),
        lattice_row(first + 2u * window.side, across),
    );
    return dot(rows, spline(cell.y, window.shift)) >> 13u;
}

fn wave_corner(row_key: u32, column: i32, dx: i32, dy: i32) -> i32 {
    let h = fold(row_key, u32(column));
    return ((((i32(h << 24u) >> 24u) * dx + (i32(h << 16u) >> 24u) * dy) * 3) >> 8u) + (i32(h) >> 24u) * 16;
}

fn eased_lerp(a: i32, b: i32, t: i32) -> i32 {
    let eased = (((t * t) >> 12u) * (3 * 4096 - 2 * t)) >> 12u;
    return a + (((b - a) * eased) >> 12u);
}

fn wave_across(key: u32, column: i32, row: i32, fx: i32, dy: i32) -> i32 {
    let row_key = fold(key, u32(row));
    return eased_lerp(wave_corner(row_key, column, fx, dy), wave_corner(row_key, column + 1, fx - 4096, dy), fx);
}

fn short_wave(octave: Octave, cell: vec2i) -> i32 {
    let moved = cell + vec2i(vec2(octave.key & 511u, octave.key >> 23u));
    let point = moved >> vec2(octave.shift);
    let f = (moved & vec2((1i << octave.shift) - 1)) << vec2(12u - octave.shift);
    let above = wave_across(octave.key, point.x, point.y, f.x, f.y);
    let below = wave_across(octave.key, point.x, point.y + 1, f.x, f.y - 4096);
    return eased_lerp(above, below, f.y);
}

fn add_wave(value: i32, octave: Octave, cell: vec2i) -> i32 {
    let wave = short_wave(octave, cell);
    let ridge = ((i32(MEAN_FOLD) - abs(wave)) * clamp(value >> 7u, 0, 256)) >> 7u;
    return value + ((select(wave, ridge, octave.ridged != 0u) * octave.amplitude) >> 8u);
}

// Where the short waves are sampled for a node.
fn warped(node: vec2i) -> vec2i {
    let cell = node + (node.yx >> vec2(1u)) * fields.table.slant - (node >> vec2(3u)) * fields.table.slant.yx;
    var warp = vec2(0);
    for (var i = 0u; i < fields.table.warp_count; i++) {
        let octave = fields.table.octaves[i];
        warp += add_wave(0, octave, cell) * vec2i(vec2(0u, 1u) == vec2(octave.field));
    }
    return cell + (warp >> vec2(8u));
}

// Twin of `touched` in src/fields/painting.rs.
fn touched(value: i32, touch: i32) -> i32 {
    return value - ((clamp(value, -8 * i32(ONE), 8 * i32(ONE)) * (touch & 0xfff)) >> 11u) + (touch >> 12u);
}

fn slope(here: i32, right: i32, below: i32) -> i32 {
    let rise = abs(vec2(right, below) - here);
    return (max(rise.x, rise.y) + (min(rise.x, rise.y) >> 1u)) * i32(SLOPE_NODES);
}

fn jitter(h: u32, field: u32, blend: i32) -> i32 {
    return ((i32(h * (SPREAD * (2u * field + 1u))) >> 16u) * blend) >> 14u;
}

// The biomes and stamps that fit a value of one field.
fn fitting(field: u32, value: i32) -> vec2u {
    return fields.fitting[field * LEVELS + u32(clamp((value + i32(ONE)) >> 6u, 0, i32(LEVELS) - 1))];
}

fn first_biome(bits: vec2u) -> u32 {
    return select(firstTrailingBit(bits.x), 32u + firstTrailingBit(bits.y), bits.x == 0u);
}

// Twin of `zone` in src/fields/zones.rs. The low byte of `planned` is a landmark's stamp.
fn zone_of(bits: vec2u, planned: u32) -> u32 {
    let stamp = min(countLeadingZeros(bits.y), planned & 0xffu);
    return select(0u, (stamp + 1u) * fields.table.biome_rows, stamp < fields.table.stamp_count) + first_biome(bits);
}
