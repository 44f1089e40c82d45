// What the renderer's shaders share. The structs mirror src/render/frame.rs and style.rs.

struct Frame {
    steps: vec4f,
    screen: vec2f,
    anchor_pixels: vec2f,
    anchor: vec2i,
    grid_first: vec2i,
    grid_size: vec2u,
    zoom: f32,
    seconds: f32,
    rect_count: u32,
    mip_level: f32,
    inset: f32,
    sharpness: f32,
    near_alpha: f32,
    actor_frame: u32,
    actor_feet: vec2f,
}

struct Style {
    variant_key: u32,
    shade_field: u32,
    relief: f32,
    flat_below: f32,
    ramp_stops: u32,
    first_shade_octave: u32,
    end_shade_octave: u32,
    is_3d: u32,
    table_starts: vec4u,
    ramp: array<vec4f, MAX_RAMP_STOPS>,
    tints: array<vec4f, MAX_LAYERS>,
    jitters: array<vec4f, MAX_LAYERS>,
    skin_tables: array<vec4u, MAX_BIOMES / 4u>,
    colors: array<vec4u, MAX_ZONES / 4u>,
}

// In a stack, the bit of a picture's place that says another picture lies beneath it.
const MORE = 0x80000000u;
// The tint of the one picture in the stack of a cell without ground. It makes that transparent.
const BLANK = 0x40000000u;
// In a picture's tint, the bit that says it is of the triangle that points up.
const OF_UP = 0x80000000u;

fn page_corner(slot: u32) -> vec2u {
    return vec2(slot % PAGES_ACROSS, slot / PAGES_ACROSS) * PAGE_TEXELS;
}

fn stack_corner(slot: u32) -> vec2u {
    return vec2(slot % STACKS_ACROSS, slot / STACKS_ACROSS) * CHUNK_SIDE;
}

// The number of frames, under how often they loop in 4096 seconds.
fn pack_animation(frames: u32, fps: f32) -> u32 {
    return frames | (u32(round(fps / f32(frames) * 4096.0)) << 9u);
}

fn animation_frame(animation: u32, seconds: f32) -> u32 {
    let phase = fract(f32(i32(animation >> 9u)) / 4096.0 * seconds);
    return u32(i32(phase * f32(i32(animation & 511u))));
}

// The atlas cell and layer of a picture's place.
fn atlas_cell(place: u32) -> vec3u {
    return vec3(place % LAYER_CELLS, place / LAYER_CELLS % LAYER_CELLS, (place & ~MORE) / (LAYER_CELLS * LAYER_CELLS));
}

// A shade from -1 to 1 is stored in a byte, with 128 for none.
fn encode_shade(shade: f32) -> f32 {
    return (clamp(shade, -1.0, 1.0) * 127.0 + 128.0) / 255.0;
}

fn decode_shade(stored: f32) -> f32 {
    return (stored * 255.0 - 128.0) / 127.0;
}

fn shaded(color: vec3f, shade: f32) -> vec3f {
    return color * (1.0 + shade * SHADE_COLOR);
}

// A tint from 0 to 2 is stored in ten bits a channel.
fn pack_tint(tint: vec3f) -> u32 {
    let bits = min(vec3u(tint * 512.0), vec3(1023u));
    return bits.r | (bits.g << 10u) | (bits.b << 20u);
}

fn unpack_tint(bits: u32) -> vec4f {
    return vec4(vec3f(vec3i((vec3(bits) >> vec3(0u, 10u, 20u)) & vec3(1023u))) / 512.0, select(1.0, 0.0, bits == BLANK));
}

fn from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color < vec3(0.04045));
}
