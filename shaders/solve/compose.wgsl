// Twin of src/solve/cpu/compose.rs. A workgroup composes a chunk, four cells to an invocation.
//
// LAYER_TABLE has four words for each layer: its plane, where its classes' entries are, and where its
// spots, or else its crowding offsets, start and end. STAND_INS has a `StandIn` of src/rules/stand_ins.rs for each tile.

// A class's entry is the offset of its members' tile ids, then their number.
fn member(entry: u32, zone: u32, random: u32) -> u32 {
    var first = tables[entry];
    var count = tables[entry + 1u];
    while count > 1u {
        let half = count / 2u;
        let past = tables[SHARES + zone * TILES + tables[first + half - 1u]] <= random >> 16u;
        first += select(0u, half, past);
        count = select(half, count - half, past);
    }
    return tables[first];
}

fn row_hashes(key: u32, cell: vec2i) -> vec4u {
    let row_key = fold(key, u32(cell.y));
    let x = u32(cell.x);
    return vec4(fold(row_key, x), fold(row_key, x + 1u), fold(row_key, x + 2u), fold(row_key, x + 3u));
}

// For four cells in a row, whether each is no spot, or a near cell outranks it.
fn crowded(layer: u32, key: u32, cell: vec2i) -> vec4<bool> {
    var highest = vec4(0u);
    let start = tables[LAYER_TABLE + 4u * layer + 2u];
    let end = tables[LAYER_TABLE + 4u * layer + 3u];
    if HAS_SPOTS != 0u {
        let at = (vec2u(cell) + vec2(key, key >> 8u)) % SPOT_PERIOD;
        let xs = (at.x + vec4(0u, 1u, 2u, 3u)) % SPOT_PERIOD;
        let words = start + (at.y * SPOT_PERIOD + xs) / 32u;
        let spots = vec4(tables[words.x], tables[words.y], tables[words.z], tables[words.w]) >> (xs % 32u);
        return vec4(start < end) & ((spots & vec4(1u)) == vec4(0u));
    }
    for (var at = start; at < end; at += 2u) {
        highest = max(highest, row_hashes(key, cell + vec2i(vec2(tables[at], tables[at + 1u]))));
    }
    return vec4(start < end) & (highest >= row_hashes(key, cell));
}

// A fixed tile takes the place of any other of its class.
fn fixed_member(drawn: u32, plane: u32, cell: vec2u) -> u32 {
    let tile = fixed_tile(plane, cell);
    return select(drawn, tile, tile != FREE && tables[TILE_CLASSES + tile] == tables[TILE_CLASSES + drawn]);
}

// `failed` has the needs that the layers beneath do not meet.
fn fitted(drawn: u32, failed: u32) -> u32 {
    var tile = drawn;
    while (tables[STAND_INS + 3u * tile] & failed) != 0u {
        tile = tables[STAND_INS + 3u * tile + 2u];
    }
    return tile;
}

fn halves(word: u32) -> vec4u {
    return (vec2(blocks[word], blocks[word + 1u]).xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
}

fn store_four(word: u32, values: vec4u) {
    chunks[word] = values.x | (values.y << 16u);
    chunks[word + 1u] = values.z | (values.w << 16u);
}

@compute @workgroup_size(CHUNK_CELLS / 4u)
fn compose(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    if !has_finished(dispatch.blocks * COMPONENTS) {
        return;
    }
    job_index = dispatch.first_job + group.x;
    let local = vec2(index * 4u % CHUNK_SIDE, index * 4u / CHUNK_SIDE) + MARGIN;
    let cell = block_origin() + vec2i(local);
    let source = cover(vec2i(local));
    let zones = halves(zone_word(jobs[job_index].sources[4], local));
    var output = jobs[job_index].slot * CHUNK_WORDS + index * 2u;
    var failed = vec4(0u);
    for (var layer = 0u; layer < LAYERS; layer++) {
        let plane = tables[LAYER_TABLE + 4u * layer];
        var classes = vec4(0u);
        if plane != NO_SLOT {
            classes = halves(class_word(source.slot, plane, source.cell));
        }
        let entries = tables[LAYER_TABLE + 4u * layer + 1u] + 2u * classes;
        let key = fold(fields.table.member_key, layer);
        let random = row_hashes(key, cell);
        var tiles = vec4(
            member(entries.x, zones.x, random.x),
            member(entries.y, zones.y, random.y),
            member(entries.z, zones.z, random.z),
            member(entries.w, zones.w, random.w),
        );
        if FOLLOWS != 0u {
            tiles = select(tiles, vec4(tables[tables[entries.x]]), crowded(layer, ~key, cell));
        }
        let fixed_at = fixed_plane(layer);
        if FIXES_TILES != 0u && fixed_at != NO_SLOT {
            tiles = vec4(
                fixed_member(tiles.x, fixed_at, local),
                fixed_member(tiles.y, fixed_at, local + vec2(1u, 0u)),
                fixed_member(tiles.z, fixed_at, local + vec2(2u, 0u)),
                fixed_member(tiles.w, fixed_at, local + vec2(3u, 0u)),
            );
        }
        if FOLLOWS != 0u {
            tiles = vec4(
                fitted(tiles.x, failed.x),
                fitted(tiles.y, failed.y),
                fitted(tiles.z, failed.z),
                fitted(tiles.w, failed.w),
            );
            let fails = STAND_INS + 3u * tiles + 1u;
            failed |= vec4(tables[fails.x], tables[fails.y], tables[fails.z], tables[fails.w]);
        }
        store_four(output, tiles);
        output += CHUNK_CELLS / 2u;
    }
    store_four(output, zones);
}
