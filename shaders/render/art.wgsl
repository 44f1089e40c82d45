// Finds a cell's pictures. The including shader binds `style` and `art`.
//
// `art` holds 4 words for each tile of each skin table (first variant, number of variants, flags, underlay).
// Then come three parts, at `style.table_starts`: 11 words for each variant (first frame, number of
// frames, frames a second, origin, size, visible part), each frame's place in the atlas, and each
// atlas cell's mean colour.

const VARIANT_WORDS = 11u;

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
    return !has_flag(tile, UPRIGHT | (MODELLED * style.is_3d)) && variant_count(tile) > 0u;
}

// The first word of the variant that a tile has in a cell with this hash. src/art/painter.rs chooses alike.
fn variant_of(tile: u32, hash: u32) -> u32 {
    return style.table_starts.x + (art[4u * tile] + hash % max(variant_count(tile), 1u)) * VARIANT_WORDS;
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
