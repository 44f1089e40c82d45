// Twin of src/solve/cpu/compose.rs. A workgroup composes a chunk, four cells to an invocation.

// A class's entry is the offset of its members' tile ids, then their number.
fn member(entry: u32, biome: u32, row_key: u32, x: i32) -> u32 {
    var first = tables[entry];
    var count = tables[entry + 1u];
    let random = fold(row_key, u32(x)) >> 16u;
    while count > 1u {
        let half = count / 2u;
        let past = tables[SHARES + biome * TILES + tables[first + half - 1u]] <= random;
        first += select(0u, half, past);
        count = select(half, count - half, past);
    }
    return tables[first];
}

@compute @workgroup_size(CHUNK_CELLS / 4u)
fn compose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    if atomicLoad(&progress.finished) < dispatch.blocks * COMPONENTS {
        return;
    }
    job_index = dispatch.first_job + group.x;
    let local = vec2(index * 4u % CHUNK_SIDE, index * 4u / CHUNK_SIDE) + MARGIN;
    let cell = block_origin() + vec2i(local);
    let source = cover(vec2i(local));
    let biomes = (vec4(blocks[biome_word(jobs[job_index].sources[4], local)]) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu);
    var output = jobs[job_index].slot * CHUNK_WORDS + index * 2u;
    for (var layer = 0u; layer < LAYERS; layer++) {
        let plane = tables[LAYER_TABLE + 2u * layer];
        var classes = vec4(0u);
        if plane != NO_SLOT {
            let word = class_word(source.slot, plane, source.cell);
            classes = (vec2(blocks[word], blocks[word + 1u]).xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
        }
        let entries = tables[LAYER_TABLE + 2u * layer + 1u] + 2u * classes;
        let row_key = fold(fold(fields.table.member_key, layer), u32(cell.y));
        chunks[output] = member(entries.x, biomes.x, row_key, cell.x)
            | (member(entries.y, biomes.y, row_key, cell.x + 1) << 16u);
        chunks[output + 1u] = member(entries.z, biomes.z, row_key, cell.x + 2)
            | (member(entries.w, biomes.w, row_key, cell.x + 3) << 16u);
        output += CHUNK_CELLS / 2u;
    }
    chunks[output] = biomes.x | (biomes.y << 16u);
    chunks[output + 1u] = biomes.z | (biomes.w << 16u);
}
