// Paints pages of the map texture, a workgroup to a page: colour in RGB, and shade in alpha.

struct PaintJob {
    x: i32,
    y: i32,
    level: u32,
    slot: u32,
    window: Window,
}

@group(0) @binding(0) var<uniform> style: Style;
@group(0) @binding(1) var<uniform> first_job: vec4u;
@group(0) @binding(2) var<storage> jobs: array<PaintJob>;
@group(0) @binding(3) var<storage> lattice: array<i32>;
@group(0) @binding(4) var<storage> fields: Fields;
@group(0) @binding(5) var<storage> chunks: array<u32>;
@group(0) @binding(6) var<storage> art: array<u32>;
@group(0) @binding(7) var maps: texture_storage_2d<rgba8unorm, write>;

const GROUP = 256u;
// Nodes along a side, at most: one for every two texels, and one beyond each edge.
const NODES = CHUNK_SIDE / 2u + 3u;
// Biome samples for each texel.
const SAMPLES = 4u;

var<workgroup> nodes: array<f32, MAX_FIELDS * NODES * NODES>;
// For each field, how far its blend and the waves too short for this page spread its values.
var<workgroup> spreads: array<f32, MAX_FIELDS>;
var<private> job: PaintJob;

fn node_step() -> u32 {
    return max(2u << job.level, NODE_STEP);
}

fn resolves(octave: Octave) -> bool {
    return 1u << octave.shift >= 2u * node_step();
}

fn sample_nodes(index: u32, first_field: u32, end_field: u32, first_octave: u32, end_octave: u32) {
    let across = (CHUNK_SIDE << job.level) / node_step() + 3u;
    for (var i = index; i < across * across; i += GROUP) {
        let cell = vec2(job.x, job.y) + (vec2i(vec2(i % across, i / across)) - 1) * i32(node_step());
        let node = i / across * NODES + i % across;
        for (var field = first_field; field < end_field; field++) {
            nodes[field * NODES * NODES + node] = f32(long_wave(job.window, field, cell)) / f32(ONE);
        }
        for (var k = first_octave; k < end_octave; k++) {
            let octave = fields.table.octaves[k];
            if resolves(octave) {
                nodes[octave.field * NODES * NODES + node] += f32(short_wave(octave, cell)) / f32(ONE);
            }
        }
    }
}

// A texel's place among the nodes.
fn node_place(texel: vec2u) -> vec2f {
    return 1.0 + vec2f(texel << vec2(job.level)) / f32(node_step());
}

// The value of a field, then its rise over one node to the right and one down.
fn field_at(field: u32, place: vec2f) -> vec3f {
    // At the last node itself, the square before it serves.
    let first = vec2u(max(ceil(place) - 1.0, vec2(0.0)));
    let t = place - vec2f(first);
    let node = (field * NODES + first.y) * NODES + first.x;
    let above = vec2(nodes[node], nodes[node + 1u]);
    let below = vec2(nodes[node + NODES], nodes[node + NODES + 1u]);
    let sides = mix(above, below, t.y);
    return vec3(mix(sides.x, sides.y, t.x), sides.y - sides.x, mix(below.x - above.x, below.y - above.y, t.x));
}

// Twin of src/art/shade.rs.
fn shade_at(place: vec2f) -> f32 {
    let field = style.shade_field;
    let value = field_at(field, place).x;
    var shade = style.ramp[0].y;
    for (var stop = 1u; stop < style.ramp_stops; stop++) {
        let low = style.ramp[stop - 1u];
        let high = style.ramp[stop];
        shade += (high.y - low.y) * saturate((value - low.x) / (high.x - low.x));
    }
    let rise = field_at(field, place + vec2(1.0, 0.0)).x - field_at(field, place - vec2(1.0, 0.0)).x
        + field_at(field, place + vec2(0.0, 1.0)).x - field_at(field, place - vec2(0.0, 1.0)).x;
    // Long slopes are gentle, so they are steepened for the far view to keep its relief.
    let slope = rise / f32(2u * NODE_STEP) * pow(f32(NODE_STEP) / f32(node_step()), 0.3);
    shade += clamp(slope * style.relief, -MOST_RELIEF, MOST_RELIEF) * saturate((value - style.flat_below) * 20.0);
    return select(0.0, shade, style.ramp_stops > 0u);
}

fn biome_color(texel: vec2u) -> vec3f {
    let key = fold_xy(fields.table.blend_key, vec2(job.x, job.y) + vec2i(texel << vec2(job.level)));
    let texel_nodes = f32(1u << job.level) / f32(node_step());
    var first_pair = vec4(~0u);
    var second_pair = vec4(~0u);
    for (var field = 0u; field < fields.table.field_count; field++) {
        let here = field_at(field, node_place(texel));
        // Each sample takes its own quarter of the spread, and its own part of the texel.
        let h = fold(key, field);
        let quarters = (vec4f((vec4(0u, 1u, 2u, 3u) ^ vec4(h)) & vec4(3u)) + f32(h >> 16u) / 65536.0) / 2.0 - 1.0;
        let within = here.y * vec4(-0.375, -0.125, 0.125, 0.375) + here.z * vec4(0.125, -0.375, 0.375, -0.125);
        let values = vec4i((here.x + within * texel_nodes + quarters * spreads[field]) * f32(ONE));
        first_pair &= vec4(fitting(field, values.x), fitting(field, values.y));
        second_pair &= vec4(fitting(field, values.z), fitting(field, values.w));
    }
    let sum = style.biome_colors[first_biome(first_pair.xy)] + style.biome_colors[first_biome(first_pair.zw)]
        + style.biome_colors[first_biome(second_pair.xy)] + style.biome_colors[first_biome(second_pair.zw)];
    return sum.rgb / f32(SAMPLES);
}

@compute @workgroup_size(GROUP)
fn paint_overview(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    job = jobs[first_job.x + group.x];
    sample_nodes(index, 0u, fields.table.field_count, 0u, fields.table.octave_count);
    if index < MAX_FIELDS {
        var square = pow(f32(fields.table.blends[index]) * 2.0 / f32(ONE) + 1e-9, 2.0);
        for (var k = 0u; k < fields.table.octave_count; k++) {
            let octave = fields.table.octaves[k];
            // An even spread of 0.6 varies as much as a wave of amplitude 1.
            let spread = 0.6 * f32(octave.amplitude) / 4096.0;
            square += select(0.0, spread * spread, octave.field == index && !resolves(octave));
        }
        spreads[index] = sqrt(square);
    }
    workgroupBarrier();
    for (var i = index; i < PAGE_TEXELS * PAGE_TEXELS; i += GROUP) {
        let texel = vec2(i % PAGE_TEXELS, i / PAGE_TEXELS);
        let color = shaded(biome_color(texel), shade_at(node_place(texel)));
        textureStore(maps, page_corner(job.slot) + texel, vec4(color, 1.0));
    }
}

// Lays one cell of a look's first frame over `below`.
fn lay(below: vec3f, look: u32, layer: u32, part: vec2u) -> vec3f {
    let mean = unpack4x8unorm(art[MEANS + art[FRAMES + art[look]] + part.y * LAYER_CELLS + part.x]);
    return below * (1.0 - mean.a) + mean.rgb * style.tints[layer].rgb;
}

fn ground_color(local: vec2u) -> vec3f {
    let cell = vec2(job.x, job.y) + vec2i(local);
    var color = BACKDROP;
    for (var layers = GROUND_LAYERS; layers != 0u; layers &= layers - 1u) {
        let layer = firstTrailingBit(layers);
        let tile = tile_at(job.slot, layer, local);
        if HAS_UNDERLAYS != 0u && underlay(tile) != NO_TILE {
            color = lay(color, look_of(underlay(tile), layer, cell), layer, vec2(0u));
        }
        if is_ground(tile) {
            color = lay(color, look_of(tile, layer, cell), layer, vec2(0u));
        }
    }
    return color;
}

// Other chunks are not at hand, so this one's edge is a mirror. That keeps woods as dense there as elsewhere.
fn with_sprites(ground: vec3f, local: vec2u) -> vec3f {
    var color = ground;
    for (var dy = 0; dy <= i32(REACH_Y); dy++) {
        for (var dx = -i32(REACH_X); dx <= i32(REACH_X); dx++) {
            let there = vec2i(local) + vec2(dx, dy);
            let mirrored = min(max(there, -1 - there), 2 * i32(CHUNK_SIDE) - 1 - there);
            for (var layers = SPRITE_LAYERS; layers != 0u; layers &= layers - 1u) {
                let layer = firstTrailingBit(layers);
                let tile = tile_at(job.slot, layer, vec2u(mirrored));
                if is_sprite(tile) {
                    let look = look_of(tile, layer, vec2(job.x, job.y) + mirrored);
                    let part = vec2u(-vec2(dx, dy) - look_origin(look));
                    if all(part < look_size(look)) {
                        color = lay(color, look, layer, part);
                    }
                }
            }
        }
    }
    return color;
}

@compute @workgroup_size(GROUP)
fn paint_chunk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    job = jobs[first_job.x + group.x];
    let end_field = style.shade_field + min(style.ramp_stops, 1u);
    sample_nodes(index, style.shade_field, end_field, style.first_shade_octave, style.end_shade_octave);
    workgroupBarrier();
    for (var i = index; i < PAGE_TEXELS * PAGE_TEXELS; i += GROUP) {
        let texel = vec2(i % PAGE_TEXELS, i / PAGE_TEXELS);
        let local = min(texel, vec2(CHUNK_SIDE - 1u));
        let shade = shade_at(node_place(texel));
        let color = with_sprites(shaded(ground_color(local), shade), local);
        textureStore(maps, page_corner(job.slot) + texel, vec4(color, encode_shade(shade)));
    }
}
