// Twin of src/solve/cpu/propagate.rs.

fn shade_of(cell: vec2u) -> u32 {
    return select((cell.x & 1u) + 2u * (cell.y & 1u), (cell.x + cell.y) & 1u, SHADES == 2u);
}

// A sector's cells of one shade.
fn shade_mask(shade: u32) -> u32 {
    let of_four = 0x0505u << ((shade & 1u) + 4u * (shade >> 1u));
    return select(of_four, 0xa5a5u ^ (shade * WHOLE_SECTOR), SHADES == 2u);
}

// The first waiting shade after this one, going round.
fn next_shade(shade: u32, waiting: u32) -> u32 {
    return (shade + 1u + firstTrailingBit((waiting | (waiting << SHADES)) >> (shade + 1u))) % SHADES;
}

fn wake(cell: vec2u) {
    atomicOr(&pending[sector_of(cell)], 1u << bit_of(cell));
    signal |= 1u << shade_of(cell);
}

fn narrow_neighbour(cell: vec2u, offset: vec2i, support: Domain) {
    let neighbour = cell + vec2u(offset);
    if max(neighbour.x, neighbour.y) < BLOCK_SIDE && narrow(place(neighbour), support) {
        wake(neighbour);
    }
}

fn turn(shade: u32, attempt: u32) {
    var cells = atomicAnd(&pending[sector], ~shade_mask(shade)) & shade_mask(shade);
    open &= ~cells;
    ranked &= ~cells;
    // Testing at the end, a loop costs software drivers no extra pass with every lane masked off.
    if cells != 0u {
        loop {
            let bit = firstTrailingBit(cells);
            let cell = cell_of(bit);
            let was = load(place(cell));
            let domain = close(was);
            let closed = !same(was, domain);
            if closed {
                store(place(cell), domain);
            }
            if is_dead(domain) {
                dead |= 1u << bit;
            } else {
                let classes = count(domain);
                open |= u32(classes > SLICES) << bit;
                if MOST_PUSHED == BITS || classes <= MOST_PUSHED || attempt > 0u {
                    push(cell, domain);
                }
                if closed && CLOSES_AT_ONCE == 0u {
                    wake(cell);
                }
            }
            cells &= cells - 1u;
            if cells == 0u {
                break;
            }
        }
    }
}

// Ends a turn, and returns the signals of all sectors.
fn gather(turns: u32) -> u32 {
    let own = signal | select(0u, ANY_DEAD, dead != 0u) | select(0u, ANY_OPEN, open != 0u);
    signal = 0u;
    let joined = join_signals(own);
    if joined != 0u {
        atomicOr(&signals[turns & 1u], joined);
    }
    if sector == 0u {
        atomicStore(&signals[(turns + 1u) & 1u], 0u);
    }
    sync_stored_domains();
    return workgroupUniformLoad(&signals[turns & 1u]);
}
