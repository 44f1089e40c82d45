// Writes a *stack* for each cell of a chunk that has come near, so that a fragment has little left
// to look up. From the top down, each picture that can be seen has a texel in one layer of `stacks`:
// its first place, its tint, its animation, and the shades at the cell's four corners.
// This file shares the bindings of cull.wgsl.

struct StackJob {
    x: i32,
    y: i32,
    slot: u32,
    stack_slot: u32,
}

var<private> stack_texel: vec2u;
var<private> depth: u32;
// Not stored until it is known whether another picture lies beneath it.
var<private> lowest: vec4u;

fn push_picture(tile: u32, layer: u32, cell: vec2i) {
    if depth > 0u {
        textureStore(stacks, stack_texel, depth - 1u, lowest | vec4(MORE, 0u, 0u, 0u));
    }
    let hash = variant_hash(layer, cell);
    let variant = variant_of(tile, hash);
    let tint = pack_tint(pose_of(layer, hash).tint) | (((UP_LAYERS >> layer) & 1u) * OF_UP);
    lowest = vec4(frame_place(variant, 0u), tint, variant_animation(variant), lowest.w);
    depth++;
}

@compute @workgroup_size(CULL_GROUP)
fn stack_ground(@builtin(global_invocation_id) id: vec3u) {
    let job = stack_jobs[id.x / CHUNK_CELLS];
    let local = vec2(id.x, id.x / CHUNK_SIDE) % CHUNK_SIDE;
    let cell = vec2(job.x, job.y) + vec2i(local);
    let texel = page_corner(job.slot) + local;
    stack_texel = stack_corner(job.stack_slot) + local;
    lowest = vec4(0u, BLANK, pack_animation(1u, 0.0), pack4x8unorm(vec4(
        textureLoad(maps, texel, 0).a,
        textureLoad(maps, texel + vec2(1u, 0u), 0).a,
        textureLoad(maps, texel + vec2(0u, 1u), 0).a,
        textureLoad(maps, texel + vec2(1u, 1u), 0).a,
    )));
    let skin_table = skin_table_at(job.slot, local);
    var layers = GROUND_LAYERS;
    while layers != 0u {
        let layer = firstLeadingBit(layers);
        let tile = skin_table + plane_at(job.slot, layer, local);
        var hides = false;
        if is_ground(tile) {
            push_picture(tile, layer, cell);
            hides = has_flag(tile, OPAQUE);
        }
        if HAS_UNDERLAYS != 0u && !hides && underlay(tile) != NO_TILE {
            push_picture(underlay(tile), layer, cell);
            hides = has_flag(underlay(tile), OPAQUE);
        }
        // A triangle hides only what lies in its own half of the cell.
        let other_half = select(UP_LAYERS, ~UP_LAYERS, ((UP_LAYERS >> layer) & 1u) != 0u);
        layers = select(layers ^ (1u << layer), layers & other_half, hides);
    }
    textureStore(stacks, stack_texel, max(depth, 1u) - 1u, lowest);
}
