// Reads a cell's tiles from the pool, and varies them by its hash. The including shader binds `style` and `chunks`.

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

fn variant_hash(layer: u32, cell: vec2i) -> u32 {
    return fold_xy(fold(style.variant_key, layer), cell);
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
