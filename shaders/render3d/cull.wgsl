// Writes the list of clusters that can be seen or cast a shadow, and the arguments of the draws.
//
// An invocation serves one quad of a patch, which in a chunk is a cell. Clusters are counted, summed and then written,
// which keeps their order: from the nearest patch to the furthest, and then the sky.

struct Instance {
    // For a mesh: its origin, and the height of the water.
    place: vec4f,
    // The cosine and sine of its turn times its scale, and its scale upward.
    pose: vec3f,
    tint: u32,
    cluster: u32,
    land_patch: u32,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var<uniform> style: Style;
@group(0) @binding(2) var<storage> patches: array<LandPatch>;
@group(0) @binding(3) var<storage> chunks: array<u32>;
@group(0) @binding(4) var<storage> tiles: array<Tile>;
@group(0) @binding(5) var<storage> variants: array<Variant>;
@group(0) @binding(6) var<storage, read_write> reliefs: array<Corner>;
// For each workgroup, first its number of clusters and then the index of its first.
@group(0) @binding(7) var<storage, read_write> groups: array<u32>;
@group(0) @binding(8) var<storage, read_write> instances: array<Instance>;
// For the view, then for each cascade of shadows.
@group(0) @binding(9) var<storage, read_write> draw_arguments: array<vec4u, 1u + CASCADES>;

const PATCH_GROUPS = CHUNK_CELLS / CULL_GROUP;
// A mesh has shrunk away when it would be this many pixels large.
const SPECK_PIXELS = 5.0;
// A coarser form may stray by this many pixels. In the ground, whose lines run on from cell to cell, less shows.
const ERROR_PIXELS = 2.0;
const GROUND_ERROR_PIXELS = 0.7;

var<workgroup> sums: array<u32, CULL_GROUP>;
// The next instance, and whether it is stored or only counted.
var<private> cursor: u32;
var<private> writes: bool;

// Whether an upright cylinder can be seen, or can cast a shadow on what is.
fn shows(ground: vec2f, radius: f32, low: f32, high: f32) -> bool {
    let shadow_cells = select(0.0, min(1.5 * (high - low), LONGEST_SHADOW), remoteness(ground) - radius < eye.tile_distance);
    var inside = true;
    for (var side = 0u; side < 4u; side++) {
        let plane = eye.planes[side];
        let nearest = dot(plane.xz, ground) + max(plane.y * low, plane.y * high) + plane.w;
        inside &= nearest + radius + max(-dot(plane.xyz, SUN), 0.0) * shadow_cells > 0.0;
    }
    return inside;
}

// The last place is kept for the sky.
fn add(instance: Instance, clusters: u32) {
    if writes {
        var own = instance;
        for (var at = cursor; at < min(cursor + clusters, arrayLength(&instances) - 1u); at++) {
            instances[at] = own;
            own.cluster++;
        }
    }
    cursor += clusters;
}

fn add_land(index: u32, kind: u32, texel: vec2u, side: u32) {
    add(Instance(vec4(0.0), vec3(0.0), 0u, (kind << 30u) | (side << 16u) | (texel.y << 8u) | texel.x, index), 1u);
}

// Whether meshes fill all the cells of a chunk's cluster, and are still so near that no land is needed.
fn is_filled(index: u32, texel: vec2u, ground: vec2f) -> bool {
    if FILL_LAYERS == 0u || patches[index].level > 0u || patches[index].fade < 1.0 || remoteness(ground) + 4.0 > 0.7 * eye.fill_distance {
        return false;
    }
    var flags = BOTH_FILLED;
    for (var quad = 0u; quad < LAND_QUADS.x * LAND_QUADS.y; quad++) {
        flags &= reliefs[corner_index(patches[index].relief, texel + vec2(quad % LAND_QUADS.x, quad / LAND_QUADS.x))].y;
    }
    return flags == BOTH_FILLED;
}

fn add_clusters_of_land(index: u32, quad: vec2u, stride: u32, skirts: u32) {
    if any(quad % LAND_QUADS != vec2(0u)) {
        return;
    }
    let texel = quad * stride;
    let middle = ground_of(index, vec2f(texel + LAND_QUADS * stride / 2u));
    let radius = 2.7 * f32(stride << patches[index].level);
    if shows(middle, radius, patches[index].low, patches[index].high) && !is_filled(index, texel, middle) {
        add_land(index, LAND, texel, 0u);
    }
    // North, east, south and west, each from its first corner as one goes clockwise.
    let quadrant_quads = CHUNK_SIDE / 2u / stride;
    let own = quad % quadrant_quads;
    let lies_along = vec4(own.y == 0u, own.x == quadrant_quads - SKIRT_QUADS, own.y == quadrant_quads - SKIRT_QUADS, own.x == 0u);
    for (var sides = select(0u, skirts, all(quad % SKIRT_QUADS == vec2(0u))); sides != 0u; sides &= sides - 1u) {
        let side = firstTrailingBit(sides);
        if lies_along[side] {
            add_land(index, SKIRT, texel + vec2(u32(side == 1u || side == 2u), side / 2u) * SKIRT_QUADS * stride, side);
        }
    }
}

fn add_model(index: u32, layer: u32, local: vec2u) {
    let found = model_variant(index, layer, local);
    if found == NO_SLOT {
        return;
    }
    let variant = &variants[found];
    let flags = variant.flags;
    let fills = (flags & FILLS) != 0u;
    let hash = variant_hash(layer, world_cell(index, local));
    let pose = pose_of(layer, hash);
    let point = variant.middle + select(pose.offset, vec2(0.0), fills);
    let ground = ground_of(index, vec2f(local) + point);

    let pixels = eye.focal_pixels / eye.coarseness;
    let least_reach = select(0.0, eye.fill_distance / 0.85, fills);
    let reach = min(max(variant.size * pixels / SPECK_PIXELS, least_reach), 0.97 * eye.tile_distance);
    let grown = (1.0 - smoothstep(0.85, 1.0, remoteness(ground) / reach)) * patches[index].fade;
    if grown <= 0.0 {
        return;
    }
    let heights = foot(index, local, layer, flags, point);
    let scale = select(pose.scale, 1.0, fills);
    var y = heights.x - select(0.0, 0.1 * (1.0 - grown), fills);
    let morphed = morph(index, ground);
    if morphed > 0.0 && (flags & IS_LOOSE) != 0u {
        y = mix(y, parent_height(index, vec2f(local) + point), morphed);
    }
    if !shows(ground, variant.radius * scale, y + variant.low * scale, y + variant.high * scale) {
        return;
    }

    let allowed = select(ERROR_PIXELS, GROUND_ERROR_PIXELS, fills) * distance(vec3(ground.x, y, ground.y), eye.position) / (pixels * scale);
    var lod = 0u;
    while lod + 1u < variant.lod_count && variant.lods[lod + 1u].error < allowed {
        lod++;
    }
    let spin = select(0.0, f32(mix_bits(~hash) >> 16u) * (6.2831853 / 65536.0), (flags & SPINS) != 0u);
    let turn = variant.turn + spin;
    // What joins its neighbours sinks away, and the rest shrinks.
    let width = scale * variant.unit * select(1.0, grown, (flags & IS_LOOSE) != 0u);
    let shape = vec3(cos(turn) * width, sin(turn) * width, scale * variant.unit * grown);
    let place = vec4(ground.x, y, ground.y, heights.y);
    add(Instance(place, shape, pack_tint(pose.tint), variant.lods[lod].first_cluster, index), variant.lods[lod].clusters);
}

// Goes through the clusters of one invocation.
fn visit(index: u32, invocation: u32) {
    let stride = select(2u, 1u, patches[index].level == 0u);
    let across = CHUNK_SIDE / stride;
    let quad = vec2(invocation % across, invocation / across);
    let quadrant = 2u * quad / across;
    let own = quadrant.x + 2u * quadrant.y;
    if quad.y >= across || ((patches[index].quadrants >> own) & 1u) == 0u {
        return;
    }
    for (var layers = select(0u, MODEL_LAYERS, stride == 1u); layers != 0u; layers &= layers - 1u) {
        add_model(index, firstTrailingBit(layers), quad);
    }
    add_clusters_of_land(index, quad, stride, (patches[index].quadrants >> (4u + 4u * own)) & 15u);
}

// The sum of the workgroup's counts before `end`.
fn sum_before(end: u32) -> u32 {
    var total = 0u;
    for (var earlier = 0u; earlier < end; earlier++) {
        total += sums[earlier];
    }
    return total;
}

@compute @workgroup_size(CULL_GROUP)
fn count_clusters(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    visit(id.y, id.x);
    sums[own] = cursor;
    workgroupBarrier();
    if own == 0u {
        groups[id.y * PATCH_GROUPS + id.x / CULL_GROUP] = sum_before(CULL_GROUP);
    }
}

@compute @workgroup_size(CULL_GROUP)
fn sum_clusters(@builtin(local_invocation_index) own: u32) {
    // One entry past the last gets the total.
    let count = eye.patch_count * PATCH_GROUPS;
    let share = count / CULL_GROUP + 1u;
    var total = 0u;
    for (var group = own * share; group < min((own + 1u) * share, count); group++) {
        total += groups[group];
    }
    sums[own] = total;
    workgroupBarrier();
    total = sum_before(own);
    for (var group = own * share; group < min((own + 1u) * share, count + 1u); group++) {
        let clusters = groups[group];
        groups[group] = total;
        let kept = min(total, arrayLength(&instances) - 1u);
        for (var cascade = 0u; cascade < CASCADES; cascade++) {
            if group == eye.shadow_patches[cascade] * PATCH_GROUPS {
                draw_arguments[1u + cascade] = vec4(CLUSTER_VERTICES, kept, 0u, 0u);
            }
        }
        if group == count {
            instances[kept] = Instance(vec4(0.0), vec3(0.0), 0u, SKY << 30u, 0u);
            draw_arguments[0] = vec4(CLUSTER_VERTICES, kept + 1u, 0u, 0u);
        }
        total += clusters;
    }
}

@compute @workgroup_size(CULL_GROUP)
fn write_clusters(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    let group = id.y * PATCH_GROUPS + id.x / CULL_GROUP;
    // It counts, and then writes. With one call, a driver compiles `visit` only once.
    for (var round = 0u; round < 2u; round++) {
        if groups[group] != groups[group + 1u] && (round == 0u || sums[own] > 0u) {
            visit(id.y, id.x);
        }
        if round == 0u {
            sums[own] = cursor;
        }
        workgroupBarrier();
        if round == 0u && cursor > 0u {
            cursor = groups[group] + sum_before(own);
            writes = true;
        }
    }
}
