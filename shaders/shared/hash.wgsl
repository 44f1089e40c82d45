// Twin of src/hash.rs. `mix` is taken in WGSL, so it is `mix_bits` here.

fn mix_bits(value: u32) -> u32 {
    var h = (value ^ (value >> 16u)) * 0x21f0aaadu;
    h = (h ^ (h >> 15u)) * 0x735a2d97u;
    return h ^ (h >> 15u);
}

fn fold(key: u32, value: u32) -> u32 {
    return mix_bits(key + value * SPREAD);
}

fn fold_xy(key: u32, cell: vec2i) -> u32 {
    return fold(fold(key, u32(cell.y)), u32(cell.x));
}
