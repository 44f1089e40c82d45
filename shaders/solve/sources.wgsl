// Twin of src/solve/cpu/sources.rs.

struct Cover {
    // NO_SLOT if only the background covers the cell.
    slot: u32,
    cell: u32,
}

fn cover_of_pass(wanted: u32, cell: vec2i, below: Cover) -> Cover {
    let parity = job_chunk() & vec2(1);
    let differs = vec2(i32(wanted & 1u), i32(wanted >> 1u)) ^ parity;
    let towards = differs * select(vec2(1), vec2(-1), cell < vec2(i32(BLOCK_SIDE / 2u)));
    let there = vec2u(cell - towards * i32(CHUNK_SIDE));
    let slot = jobs[job_index].sources[4 + towards.x + 3 * towards.y];
    let covers = slot != NO_SLOT && max(there.x, there.y) < BLOCK_SIDE;
    return Cover(select(below.slot, slot, covers), select(below.cell, there.y * BLOCK_SIDE + there.x, covers));
}

// The highest-pass source that covers a cell, counted from the corner of the job's block.
fn cover(cell: vec2i) -> Cover {
    let even_rows = cover_of_pass(1u, cell, cover_of_pass(0u, cell, Cover(NO_SLOT, 0u)));
    return cover_of_pass(3u, cell, cover_of_pass(2u, cell, even_rows));
}

// The word that holds a cell's class, and its neighbour's.
fn class_word(slot: u32, plane: u32, cell: u32) -> u32 {
    return slot * BLOCK_WORDS + ZONE_WORDS + (plane * BLOCK_CELLS + cell) / 2u;
}

fn zone_word(slot: u32, corner: vec2u) -> u32 {
    return slot * BLOCK_WORDS + (corner.y * ZONE_STRIDE + corner.x) / 2u;
}
