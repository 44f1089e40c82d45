// Twin of src/solve/cpu/block.rs. A workgroup solves one component of one block, and an
// invocation looks after a 4×4 sector, whose cells are the low 16 bits of its masks, row by row.
//
// src/solve/gpu/kernel.rs writes the `Domain` type and its functions for the component.
//
// A dispatch has `FUEL`, counted in loop iterations. When that runs out, the block saves its state
// in `scratch` and carries on in a later dispatch.
//
// By the kernel's shape, and not measured: a workgroup's 100 invocations are four warps at 78% of their lanes. Each
// word of a domain takes 6.4 KB of workgroup memory, and domains that do not fit there lie in a storage buffer. There
// are two barriers a turn, and one or two for each repair or scattered round.

// The same in every invocation.
struct Control {
    mark: u32,
    attempt: u32,
    round: u32,
    collapses: u32,
    // The shade whose turn is next, and a bit for each shade that has pending cells.
    shade: u32,
    waiting: u32,
}

const WHOLE_SECTOR = 0xffffu;
const ALL_SHADES = (1u << SHADES) - 1u;
// The bits of a signal, above those of the shades.
const ANY_DEAD = 16u;
const ANY_OPEN = 32u;

var<workgroup> first_control: Control;
// Turns use the two alternately, so that one can be cleared while the other is filled.
var<workgroup> signals: array<atomic<u32>, 2>;
var<workgroup> pending: array<atomic<u32>, SECTORS>;

var<private> sector: u32;
// The sector's top left cell.
var<private> corner: vec2u;
var<private> own_slot: u32;
var<private> open: u32;
var<private> dead: u32;
// The open cells whose entry in `ranks` is that of their present domain. A pause forgets them.
var<private> ranked: u32;
var<private> ranks: array<u32, 16>;
var<private> strikes: u32;
var<private> signal: u32;

fn cell_of(bit: u32) -> vec2u {
    return corner + vec2(bit & 3u, bit >> 2u);
}

fn sector_of(cell: vec2u) -> u32 {
    return (cell.y >> 2u) * SECTORS_ACROSS + (cell.x >> 2u);
}

fn bit_of(cell: vec2u) -> u32 {
    return (cell.y & 3u) * 4u + (cell.x & 3u);
}

// Where a cell's domain is stored. Neighbouring invocations get neighbouring memory banks.
fn place(cell: vec2u) -> u32 {
    return bit_of(cell) * SECTORS + sector_of(cell);
}

fn saved(word: u32) -> u32 {
    return job_index * SCRATCH_WORDS + word;
}

fn zone_at(at: vec2u) -> u32 {
    return (blocks[zone_word(own_slot, at)] >> (16u * (at.x & 1u))) & 0xffffu;
}

fn corner_zones(cell: vec2u) -> vec4u {
    return vec4(zone_at(cell), zone_at(cell + vec2(1u, 0u)), zone_at(cell + vec2(0u, 1u)), zone_at(cell + 1u));
}

// The class in one layer of a cell before this block.
fn before(source: Cover, cell: vec2i, layer: u32) -> u32 {
    if source.slot != NO_SLOT {
        let word = blocks[class_word(source.slot, tables[PLANES + layer], source.cell)];
        return (word >> (16u * (source.cell & 1u))) & 0xffffu;
    }
    // Drivers disagree on the remainder of a negative number.
    let phase = (vec2u(block_origin() + cell) + PERIODS_AWAY) % vec2(PERIOD_X, PERIOD_Y);
    return tables[BACKGROUND + (phase.y * PERIOD_X + phase.x) * SLICES + layer];
}

fn read_control() -> Control {
    let mark = (atomicLoad(&progress.marks[dispatch.first_mark + job_index]) >> (2u * COMPONENT)) & 3u;
    // Earlier passes and components go first. Their jobs may still be paused.
    if !has_finished(COMPONENT * dispatch.blocks + dispatch.first_job) {
        return Control(MARK_SOLVED, 0u, 0u, 0u, 0u, 0u);
    }
    if mark != MARK_PAUSED {
        return Control(mark, 0u, 0u, 0u, 0u, ALL_SHADES);
    }
    let counts = atomicLoad(&scratch[saved(0u)]);
    let rest = atomicLoad(&scratch[saved(1u)]);
    return Control(mark, rest >> 8u, counts >> 16u, counts & 0xffffu, (rest >> 4u) & 3u, rest & 15u);
}

fn pause(control: Control) {
    if sector == 0u {
        atomicStore(&scratch[saved(0u)], (control.round << 16u) | control.collapses);
        atomicStore(&scratch[saved(1u)], (control.attempt << 8u) | (control.shade << 4u) | control.waiting);
    }
    atomicStore(&scratch[saved(2u + sector)], (open << 16u) | dead);
    atomicStore(&scratch[saved(2u + SECTORS + sector)], (strikes << 16u) | atomicLoad(&pending[sector]));
    save_domains();
}

fn resume() {
    let cells = atomicLoad(&scratch[saved(2u + sector)]);
    let rest = atomicLoad(&scratch[saved(2u + SECTORS + sector)]);
    open = cells >> 16u;
    dead = cells & WHOLE_SECTOR;
    strikes = rest >> 16u;
    atomicStore(&pending[sector], rest & WHOLE_SECTOR);
    restore_domains();
}

fn store_solution() {
    for (var pair = 0u; pair < 8u; pair++) {
        let cell = cell_of(2u * pair);
        let left = load(place(cell));
        let right = load(place(cell + vec2(1u, 0u)));
        for (var layer = 0u; layer < SLICES; layer++) {
            let mask = read_domain(LAYER_MASKS + layer * WORDS);
            let classes = vec2(first(both(left, mask)), first(both(right, mask))) - tables[FIRST_BITS + layer];
            let word = class_word(own_slot, tables[PLANES + layer], cell.y * BLOCK_SIDE + cell.x);
            blocks[word] = classes.x | (classes.y << 16u);
        }
    }
}

fn store_fallback() {
    for (var pair = 0u; pair < 8u; pair++) {
        let cell = vec2i(cell_of(2u * pair));
        let source = cover(cell);
        for (var layer = 0u; layer < SLICES; layer++) {
            let right = before(Cover(source.slot, source.cell + 1u), cell + vec2(1, 0), layer);
            let word = class_word(own_slot, tables[PLANES + layer], u32(cell.y) * BLOCK_SIDE + u32(cell.x));
            blocks[word] = before(source, cell, layer) | (right << 16u);
        }
    }
}

// Mesa 22 stops every loop after one pass, with no error, once a kernel has made 65,535 in all.
fn loops_still_run() -> bool {
    var passes = 0u;
    var rest = dispatch.two;
    // A shift, because a compiler would replace a counting loop with its result.
    while rest != 0u {
        rest >>= 1u;
        passes += passes + 1u;
    }
    return passes == 3u;
}

@compute @workgroup_size(SECTORS)
fn solve_block(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    job_index = dispatch.first_job + group.x;
    sector = index;
    corner = vec2(index % SECTORS_ACROSS, index / SECTORS_ACROSS) * 4u;
    own_slot = jobs[job_index].slot;
    atomicStore(&to_reset[sector], 0u);
    if sector == 0u {
        first_control = read_control();
        atomicStore(&signals[0], 0u);
        atomicStore(&front, 0u);
    }
    var control = workgroupUniformLoad(&first_control);
    let first_mark = control.mark;
    if first_mark >= MARK_SOLVED {
        return;
    }
    // Whether `reset_cells` must run, and this sector's cells for it.
    var resetting = first_mark == MARK_NEW;
    var to_free = WHOLE_SECTOR;
    if !resetting {
        resume();
        sync_domains();
    }

    // Barriers depend on this key, and WGSL does not count the private `job_index` as uniform.
    let job = &jobs[dispatch.first_job + group.x];
    let block_key = fold_xy(fold(fields.table.solve_key, COMPONENT), vec2((*job).x, (*job).y));
    var fuel = i32(FUEL);
    var turns = 0u;
    control.mark = select(MARK_FELL_BACK, MARK_PAUSED, ATTEMPTS > 0u);
    while control.mark == MARK_PAUSED {
        if resetting {
            let afresh = control.round == 0u;
            let strict = control.attempt < STRICT_ATTEMPTS;
            let frees_weightless = !afresh && (control.round - control.collapses) % WEIGHTLESS_REPAIR_PERIOD == 0u;
            reset_cells(to_free, afresh, strict, strict && !frees_weightless);
            sync_domains();
        }
        var heard: u32;
        loop {
            turn(control.shade, control.attempt);
            heard = gather(turns);
            turns++;
            fuel -= i32(TURN_COST);
            control.waiting = (control.waiting & ~(1u << control.shade)) | (heard & ALL_SHADES);
            control.shade = next_shade(control.shade, control.waiting);
            if control.waiting == 0u || fuel <= 0 {
                break;
            }
        }
        if fuel <= 0 {
            break;
        }
        fuel -= i32(ROUND_COST);
        control.shade = 0u;
        control.waiting = ALL_SHADES;
        resetting = (heard & ANY_DEAD) != 0u;
        if resetting {
            to_free = repair();
        } else if (heard & ANY_OPEN) == 0u {
            control.mark = MARK_SOLVED;
            break;
        } else {
            let key = fold(block_key, control.attempt);
            let order = (select(LADDER, PLAIN_LADDER, dispatch.is_plain != 0u) >> (2u * control.attempt)) & 3u;
            collapse(order, key, fold(key, control.round), control.collapses, turns);
            if order == ORDER_LATTICE {
                // All that changed has one shade, so the turns before its own would be empty.
                control.shade = shade_of(lattice_place(key, control.collapses));
                control.waiting = 1u << control.shade;
            }
            control.collapses++;
        }
        control.round++;
        if control.round >= ROUNDS {
            let attempt = control.attempt + 1u;
            control = Control(select(MARK_FELL_BACK, MARK_PAUSED, attempt < ATTEMPTS), attempt, 0u, 0u, 0u, ALL_SHADES);
            resetting = true;
            to_free = WHOLE_SECTOR;
        }
    }

    if control.mark == MARK_PAUSED {
        pause(control);
    } else if control.mark == MARK_SOLVED {
        store_solution();
    } else {
        store_fallback();
    }
    if !loops_still_run() {
        atomicOr(&progress.faults, 1u);
    }
    if sector == 0u {
        atomicXor(&progress.marks[dispatch.first_mark + job_index], (first_mark ^ control.mark) << (2u * COMPONENT));
        atomicAdd(&progress.finished, u32(control.mark != MARK_PAUSED));
    }
}
