// What all the solver's kernels share. src/solve/gpu/pools.rs makes these buffers.

struct Dispatch {
    first_job: u32,
    // Blocks in the whole submission.
    blocks: u32,
    // Always 2, but the compiler cannot know that. See `loops_still_run`.
    two: u32,
    // Whether the preset is `plain`, which may have a ladder of its own.
    is_plain: u32,
    // What `progress.finished` has counted to once all earlier submissions are done.
    start: u32,
    // Where this submission's marks are.
    first_mark: u32,
}

struct Job {
    x: i32,
    y: i32,
    slot: u32,
    sources: array<u32, 9>,
    window: Window,
    stamps: u32,
    paint: u32,
    fixed_tiles: u32,
}

struct Progress {
    // Counts the finished components of all blocks, for ever. It wraps.
    finished: atomic<u32>,
    // Not zero if the driver cut a kernel short.
    faults: atomic<u32>,
    // For each block of each lane, two bits for each component: one of the MARK_ constants.
    marks: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> dispatch: Dispatch;
@group(0) @binding(1) var<storage> jobs: array<Job>;
// Lattice windows, and the `BlockStamps`, `BlockPaint` and `FixedTiles` of the jobs that have any.
@group(0) @binding(2) var<storage> lattice: array<i32>;
@group(0) @binding(3) var<storage> fields: Fields;
// Rules and weights, at offsets that are constants.
@group(0) @binding(4) var<storage> tables: array<u32>;
// In each slot, 16 bits for the zone of each corner, then planes of 16-bit classes.
@group(0) @binding(5) var<storage, read_write> blocks: array<u32>;
@group(0) @binding(6) var<storage, read_write> progress: Progress;
// For each job, the state of a paused block.
@group(0) @binding(7) var<storage, read_write> scratch: array<atomic<u32>>;
// In each slot, planes of 16-bit tile ids, then one of zones.
@group(0) @binding(8) var<storage, read_write> chunks: array<u32>;

var<private> job_index: u32;

// Whether all earlier submissions are done, and this many components of this one's blocks.
fn has_finished(components: u32) -> bool {
    return bitcast<i32>(atomicLoad(&progress.finished) - dispatch.start - components) >= 0;
}

fn job_chunk() -> vec2i {
    return vec2(jobs[job_index].x, jobs[job_index].y);
}

fn block_origin() -> vec2i {
    return job_chunk() * i32(CHUNK_SIDE) - i32(MARGIN);
}

// Where a layer's plane of fixed tiles starts in `lattice`, or NO_SLOT.
fn fixed_plane(layer: u32) -> u32 {
    let list = jobs[job_index].fixed_tiles;
    if list == NO_SLOT {
        return NO_SLOT;
    }
    let distance = u32(lattice[list + layer]);
    return select(list - distance, NO_SLOT, distance == 0u);
}

// A tile's id, or FREE.
fn fixed_tile(plane: u32, cell: vec2u) -> u32 {
    return (u32(lattice[plane + (cell.y * BLOCK_SIDE + cell.x) / 2u]) >> (16u * (cell.x & 1u))) & 0xffffu;
}
