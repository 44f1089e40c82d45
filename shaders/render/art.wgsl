// Finds a cell's pictures. The including shader binds `style`, `chunks` and `art`.
//
// `art` holds 4 words for each tile (first look, number of looks, flags, underlay), then from LOOKS
// 11 for each look (first frame, number of frames, frames a second, origin, size, visible part),
// from FRAMES each frame's place in the atlas, and from MEANS each atlas cell's mean colour.

const LOOK_WORDS = 11u;

fn tile_at(slot: u32, layer: u32, local: vec2u) -> u32 {
    let entry = (layer * CHUNK_SIDE + local.y) * CHUNK_SIDE + local.x;
    return (chunks[slot * CHUNK_WORDS + entry / 2u] >> (16u * (entry & 1u))) & 0xffffu;
}

fn look_count(tile: u32) -> u32 {
    return art[4u * tile + 1u];
}

fn has_flag(tile: u32, flag: u32) -> bool {
    return (art[4u * tile + 2u] & flag) != 0u;
}

fn underlay(tile: u32) -> u32 {
    return art[4u * tile + 3u];
}

fn is_sprite(tile: u32) -> bool {
    return has_flag(tile, UPRIGHT) && look_count(tile) > 0u;
}

fn is_ground(tile: u32) -> bool {
    return !has_flag(tile, UPRIGHT) && look_count(tile) > 0u;
}

// The first word of the look that a tile has in this cell. src/art/painter.rs chooses alike.
fn look_of(tile: u32, layer: u32, cell: vec2i) -> u32 {
    let variant = fold_xy(fold(style.look_key, layer), cell) % max(look_count(tile), 1u);
    return LOOKS + (art[4u * tile] + variant) * LOOK_WORDS;
}

fn look_place(look: u32, seconds: f32) -> u32 {
    return art[FRAMES + art[look] + animation_frame(pack_animation(art[look + 1u], bitcast<f32>(art[look + 2u])), seconds)];
}

fn look_origin(look: u32) -> vec2i {
    return vec2i(vec2(art[look + 3u], art[look + 4u]));
}

fn look_size(look: u32) -> vec2u {
    return vec2(art[look + 5u], art[look + 6u]);
}

// In cells from the look's origin: left, top, right, bottom.
fn look_visible(look: u32) -> vec4f {
    return bitcast<vec4f>(vec4(art[look + 7u], art[look + 8u], art[look + 9u], art[look + 10u]));
}
