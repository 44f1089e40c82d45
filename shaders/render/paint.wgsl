// What the two painters of pages share. A workgroup paints a page: colour in RGB, and for a chunk shade in alpha.
// Each painter says in NODE_FIELDS how many fields it samples.

struct PaintJob {
    x: i32,
    y: i32,
    level: u32,
    slot: u32,
    window: Window,
    neighbours: array<u32, 9>,
    map_overlay: u32,
    touches: u32,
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
const CORNERS = CHUNK_SIDE + 1u;

var<workgroup> nodes: array<i32, NODE_FIELDS * NODES * NODES>;
struct Page {
    x: i32,
    y: i32,
    level: u32,
    slot: u32,
    window: Window,
}

var<private> job: Page;
var<private> job_index: u32;

fn begin(group: u32) {
    job_index = first_job.x + group;
    let own = &jobs[job_index];
    job = Page(own.x, own.y, own.level, own.slot, own.window);
}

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
            nodes[field % NODE_FIELDS * NODES * NODES + node] = long_wave(job.window, field, cell);
        }
        let moved = warped(cell);
        for (var k = first_octave; k < end_octave; k++) {
            let octave = fields.table.octaves[k];
            if resolves(octave) {
                let at = octave.field % NODE_FIELDS * NODES * NODES + node;
                nodes[at] = add_wave(nodes[at], octave, moved);
            }
        }
        let touches = jobs[job_index].touches;
        for (var field = first_field; field < end_field && touches != NO_SLOT; field++) {
            let at = field % NODE_FIELDS * NODES * NODES + node;
            nodes[at] = touched(nodes[at], lattice[touches + field * across * across + i]);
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
    let node = (field % NODE_FIELDS * NODES + first.y) * NODES + first.x;
    let above = vec2f(vec2(nodes[node], nodes[node + 1u])) / f32(ONE);
    let below = vec2f(vec2(nodes[node + NODES], nodes[node + NODES + 1u])) / f32(ONE);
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
