// What the shaders of the 3D view share. The structs mirror those of src/render/perspective.
// Places count from the anchor cell's corner, so 32-bit floats are exact anywhere.

struct Eye {
    clip_from_space: mat4x4f,
    shadows_from_space: array<mat4x4f, CASCADES>,
    planes: array<vec4f, 4>,
    position: vec3f,
    altitude: f32,
    right: vec3f,
    focal_pixels: f32,
    up: vec3f,
    tile_distance: f32,
    forward: vec3f,
    view_distance: f32,
    ambient: vec3f,
    fill_distance: f32,
    rock: vec3f,
    water: f32,
    steps: vec4f,
    anchor: vec2i,
    pattern_origin: vec2f,
    screen: vec2f,
    seconds: f32,
    coarseness: f32,
    shadow_texels: vec2f,
    shadow_patches: vec2u,
    patch_count: u32,
    fill_drop: f32,
    padding: vec2u,
}

struct LandPatch {
    first: vec2i,
    level: u32,
    quadrants: u32,
    relief: u32,
    colors: u32,
    parent_relief: u32,
    parent_colors: u32,
    in_parent: u32,
    fade: f32,
    low: f32,
    high: f32,
    needs_raising: u32,
    stacks: array<u32, 9>,
}

// A corner's level as a float, then its terrace in 16 bits, how far the sea sinks it in 12, and its cell's flags.
alias Corner = vec2u;

const SPLIT_DOWN_RIGHT = 1u << 28u;
const IS_CLIFF = 1u << 29u;
// Those of the cell's two triangles that a mesh fills.
const FIRST_FILLED = 1u << 30u;
const BOTH_FILLED = 3u << 30u;

// The top two bits of an instance's cluster.
const MESH = 0u;
const LAND = 1u;
const SKIRT = 2u;
const SKY = 3u;

const CORNERS_ACROSS = CHUNK_SIDE + 1u;
// The quads along a cluster of land, and along one of a skirt.
const LAND_QUADS = vec2(4u, 2u);
const SKIRT_QUADS = 8u;
// The depth of what lies in no water.
const DRY = -1000.0;

fn corner_index(relief: u32, texel: vec2u) -> u32 {
    return (relief * CORNERS_ACROSS + texel.y) * CORNERS_ACROSS + texel.x;
}

// How far a terrace, in steps, moves a corner from its level, in cells.
fn lift(corner: Corner, terrace: i32) -> f32 {
    let own = f32(terrace) / f32(STEPS);
    return own - select(0.0, f32((corner.y >> 16u) & 0xfffu) / f32(STEPS), own < eye.water);
}

// The height of the land at a corner, and the depth of the water over it.
fn height_and_depth(relief: u32, texel: vec2u) -> vec2f {
    let corner = reliefs[corner_index(relief, texel)];
    let own = lift(corner, i32(corner.y << 16u) >> 16u);
    return vec2(bitcast<f32>(corner.x) + own, eye.water - own);
}

// Twin of `within` in src/scene/ground.rs.
fn within(corners: vec4f, at: vec2f) -> f32 {
    let upper = corners.x + (corners.y - corners.x) * at.x + (corners.z - corners.x) * at.y;
    let lower = corners.w + (corners.z - corners.w) * (1.0 - at.x) + (corners.y - corners.w) * (1.0 - at.y);
    return select(lower, upper, at.x + at.y <= 1.0);
}

// Where a patch's texel lies in its parent's page.
fn parent_texel(in_parent: u32, texel: vec2f) -> vec2f {
    return (vec2f(vec2(in_parent & 1u, in_parent >> 1u) * CHUNK_SIDE) + texel) / 2.0;
}

// The height of the parent's triangles, which have a vertex at every second texel.
fn parent_height(index: u32, texel: vec2f) -> f32 {
    let at = parent_texel(patches[index].in_parent, texel) / 2.0;
    let quad = clamp(floor(at), vec2(0.0), vec2(f32(CHUNK_SIDE / 2u - 1u)));
    let first = 2u * vec2u(quad);
    let relief = patches[index].parent_relief;
    let corners = vec4(
        height_and_depth(relief, first).x,
        height_and_depth(relief, first + vec2(2u, 0u)).x,
        height_and_depth(relief, first + vec2(0u, 2u)).x,
        height_and_depth(relief, first + vec2(2u, 2u)).x,
    );
    return within(corners, at - quad);
}

// The x and z of a patch's texel.
fn ground_of(index: u32, texel: vec2f) -> vec2f {
    let point = vec2f(patches[index].first) + texel * f32(1u << patches[index].level);
    return point.x * eye.steps.xy + point.y * eye.steps.zw;
}

// The distance that detail goes by. It ignores the land's own height, so the host can tell it for a whole patch.
fn remoteness(ground: vec2f) -> f32 {
    return length(vec3(ground - eye.position.xz, eye.altitude));
}

// How far a patch has turned into its parent: wholly at the end of its range, and when it is new.
fn morph(index: u32, ground: vec2f) -> f32 {
    let range = eye.tile_distance * f32(1u << patches[index].level);
    let own = max(smoothstep(MORPH_START, 0.99, remoteness(ground) / range), 1.0 - patches[index].fade);
    return select(own, 0.0, patches[index].parent_relief == NO_SLOT);
}

// Under a mesh that fills its cell, the land comes up from 0 to 1 before that mesh sinks away.
fn land_risen(ground: vec2f) -> f32 {
    return smoothstep(0.7, 1.0, remoteness(ground) / eye.fill_distance);
}
