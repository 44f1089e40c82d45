// Finds a cell's pictures. The including shader binds `style`, `chunks` and `art`.
//
// `art` holds 4 words for each tile of each skin table (first variant, number of variants, flags, underlay).
// Then come three parts, at `style.table_starts`: 11 words for each variant (first frame, number of
// frames, frames a second, origin, size, visible part), each frame's place in the atlas, and each
// atlas cell's mean colour.

const VARIANT_WORDS = 11u;

fn plane_at(slot: u32, plane: u32, local: vec2u) -> u32 {
    let entry = (plane * CHUNK_SIDE + local.y) * CHUNK_SIDE + local.x;
    return (chunks[slot * CHUNK_WORDS + entry / 2u] >> (16u * (entry & 1u))) & 0xffffu;
}

// What to add to the ids of a cell's tiles, for their variants in its biome.
fn skin_table_at(slot: u32, local: vec2u) -> u32 {
    if HAS_SKIN_TABLES == 0u {
        return 0u;
    }
    let biome = plane_at(slot, LAYERS, local) % BIOME_ROWS;
    return style.skin_tables[biome / 4u][biome % 4u];
}

fn tile_at(slot: u32, layer: u32, local: vec2u) -> u32 {
    return skin_table_at(slot, local) + plane_at(slot, layer, local);
}

fn variant_count(tile: u32) -> u32 {
    return art[4u * tile + 1u];
}

fn has_flag(tile: u32, flag: u32) -> bool {
    return (art[4u * tile + 2u] & flag) != 0u;
}

fn underlay(tile: u32) -> u32 {
    return art[4u * tile + 3u];
}

fn is_sprite(tile: u32) -> bool {
    return has_flag(tile, UPRIGHT) && variant_count(tile) > 0u;
}

fn is_ground(tile: u32) -> bool {
    return !has_flag(tile, UPRIGHT) && variant_count(tile) > 0u;
}

fn variant_hash(layer: u32, cell: vec2i) -> u32 {
    return fold_xy(fold(style.variant_key, layer), cell);
}

// The first word of the variant that a tile has in a cell with this hash. src/art/painter.rs chooses alike.
fn variant_of(tile: u32, hash: u32) -> u32 {
    return style.table_starts.x + (art[4u * tile] + hash % max(variant_count(tile), 1u)) * VARIANT_WORDS;
}

// Twin of src/art/jitter.rs.
struct Pose {
    offset: vec2f,
    scale: f32,
    tint: vec3f,
}

fn pose_of(layer: u32, hash: u32) -> Pose {
    let jitter = style.jitters[layer];
    let random = unpack4x8unorm(mix_bits(hash)) * 2.0 - 1.0;
    let light = random.w + WARMTH * (f32(i32(hash >> 24u)) / 127.5 - 1.0);
    return Pose(random.xy * jitter.z, 1.0 + random.z * jitter.y, style.tints[layer].rgb * (1.0 + light * jitter.x));
}

fn frame_place(variant: u32, frame: u32) -> u32 {
    return art[style.table_starts.y + art[variant] + frame];
}

fn variant_animation(variant: u32) -> u32 {
    return pack_animation(art[variant + 1u], bitcast<f32>(art[variant + 2u]));
}

fn mean_color(place: u32) -> vec4f {
    return unpack4x8unorm(art[style.table_starts.z + place]);
}

fn variant_origin(variant: u32) -> vec2i {
    return vec2i(vec2(art[variant + 3u], art[variant + 4u]));
}

fn variant_size(variant: u32) -> vec2u {
    return vec2(art[variant + 5u], art[variant + 6u]);
}

// In cells from the variant's origin: left, top, right, bottom.
fn variant_visible(variant: u32) -> vec4f {
    return bitcast<vec4f>(vec4(art[variant + 7u], art[variant + 8u], art[variant + 9u], art[variant + 10u]));
}
