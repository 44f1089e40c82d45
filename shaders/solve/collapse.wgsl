// Twin of src/solve/cpu/collapse.rs and odds.rs.

const NO_OFFER = 0xffffffffu;

var<workgroup> offers: array<u32, SECTORS>;
// For `grow`, each sector's cells that are not open.
var<workgroup> decided: array<u32, SECTORS>;
// The turn count above the inverse of the sweep's place, so that a later round always outbids.
var<workgroup> front: atomic<u32>;

fn lattice_place(attempt_key: u32, collapses: u32) -> vec2u {
    let coarse = collapses & 3u;
    let fine = (collapses >> 2u) & 3u;
    let x = ((coarse ^ (coarse >> 1u)) & 1u) * 2u + ((fine ^ (fine >> 1u)) & 1u);
    let y = (coarse & 1u) * 2u + (fine & 1u);
    return vec2(x + attempt_key, y + (attempt_key >> 2u)) & vec2(3u);
}

fn grow_start(attempt_key: u32) -> vec2u {
    return 12u + (vec2(attempt_key, attempt_key >> 4u) & vec2(15u));
}

// A mask of this sector's start, if it has one of many.
fn many_starts(attempt_key: u32) -> u32 {
    let hash = fold(~attempt_key, sector);
    return u32(MANY_STARTS != 0u && ((hash >> 4u) & 7u) == 0u) << (hash & 15u);
}

fn log_64ths(number: u32) -> u32 {
    let highest = firstLeadingBit(number) & 31u;
    return 64u * highest + (((number << (31u - highest)) >> 25u) & 63u);
}

fn make_offer(bit: u32, rank: u32, round_key: u32) -> u32 {
    let cell = cell_of(bit);
    return (rank << 21u) | ((fold(~round_key, cell.y * BLOCK_SIDE + cell.x) >> 15u) << 4u) | bit;
}

fn is_beaten(offer: u32, cell: vec2u, towards: vec2u) -> bool {
    let rival = offers[sector_of(towards)];
    let there = (towards & vec2(~3u)) + vec2(rival & 3u, (rival >> 2u) & 3u);
    let apart = abs(vec2i(there) - vec2i(cell));
    return rival < offer && max(apart.x, apart.y) <= i32(SCATTER_GAP);
}

fn scatter(round_key: u32) -> u32 {
    var offer = NO_OFFER;
    for (var rest = open; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        offer = min(offer, make_offer(bit, count(load(place(cell_of(bit)))), round_key));
    }
    return take_offer(offer);
}

fn grow(attempt_key: u32, round_key: u32) -> u32 {
    let own = ~open & WHOLE_SECTOR;
    decided[sector] = own;
    workgroupBarrier();
    let is_odd = vec2u(job_chunk() & vec2(1));
    let ring = is_odd * WHOLE_SECTOR;
    let last = BLOCK_SIDE - 4u;
    let left = select(decided[max(sector, 1u) - 1u], ring.x, corner.x == 0u);
    let right = select(decided[min(sector + 1u, SECTORS - 1u)], ring.x, corner.x == last);
    let above = select(decided[max(sector, SECTORS_ACROSS) - SECTORS_ACROSS], ring.y, corner.y == 0u);
    let below = select(decided[min(sector + SECTORS_ACROSS, SECTORS - 1u)], ring.y, corner.y == last);
    let start = grow_start(attempt_key);
    let beside = ((own << 1u) & 0xeeeeu) | ((left >> 3u) & 0x1111u) | ((own >> 1u) & 0x7777u) | ((right << 3u) & 0x8888u)
        | (own << 4u) | (above >> 12u) | (own >> 4u) | (below << 12u)
        | (u32((is_odd.x | is_odd.y) == 0u && sector_of(start) == sector) << bit_of(start)) | many_starts(attempt_key);
    for (var rest = open & beside & ~ranked; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        ranks[bit] = entropy(cell_of(bit));
    }
    ranked |= open & beside;
    var offer = NO_OFFER;
    for (var rest = open & beside; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        offer = min(offer, make_offer(bit, ranks[bit], round_key));
    }
    return take_offer(offer);
}

fn entropy(cell: vec2u) -> u32 {
    let domain = load(place(cell));
    var candidates = domain;
    for (var layer = 0u; layer < SLICES; layer++) {
        candidates = both(domain, read_domain(LAYER_MASKS + layer * WORDS));
        if count(candidates) > 1u {
            break;
        }
    }
    let rows = corner_choices(cell);
    let weights = tally(candidates, rows);
    let total = max(weights.total, 1u);
    let shift = max(firstLeadingBit(total), 18u) - 18u;
    var sum = 0u;
    loop {
        let bit = first(candidates);
        let weight = halved(tables[rows.x + 2u * bit], halvings(rows, bit) - weights.fewest);
        sum += (weight >> shift) * (log_64ths(total) - log_64ths(clamp(weight, 1u, total)));
        candidates = without(candidates, with_bit(Domain(), bit));
        if same(candidates, Domain()) {
            break;
        }
    }
    return log_64ths(sum / max(total >> (shift + 8u), 1u) + 1u);
}

// This and `sweep` return a mask of this sector's chosen cell, if it has one.
fn take_offer(offer: u32) -> u32 {
    offers[sector] = offer;
    workgroupBarrier();
    let cell = cell_of(offer & 15u);
    let low = max(cell, vec2(SCATTER_GAP)) - SCATTER_GAP;
    let high = min(cell + SCATTER_GAP, vec2(BLOCK_SIDE - 1u));
    let beaten = is_beaten(offer, cell, low) | is_beaten(offer, cell, high)
        | is_beaten(offer, cell, vec2(low.x, high.y)) | is_beaten(offer, cell, vec2(high.x, low.y));
    return u32(offer != NO_OFFER && !beaten) << (offer & 15u);
}

fn sweep(turns: u32) -> u32 {
    let bid = (turns << 8u) | (255u - (corner.x + 4u * corner.y + firstTrailingBit(open)));
    if open != 0u {
        atomicMax(&front, bid);
    }
    workgroupBarrier();
    return select(0u, open & (0u - open), atomicLoad(&front) == bid);
}

fn halvings(rows: vec4u, bit: u32) -> u32 {
    let at = rows + 2u * bit + 1u;
    return (tables[at.x] & 0xffu) + ((tables[at.y] >> 8u) & 0xffu) + ((tables[at.z] >> 16u) & 0xffu)
        + (tables[at.w] >> 24u);
}

fn halved(weight: u32, times: u32) -> u32 {
    return weight >> min(times, 31u);
}

fn corner_choices(cell: vec2u) -> vec4u {
    return CHOICES + corner_zones(cell) * (2u * BITS);
}

struct Tally {
    fewest: u32,
    total: u32,
}

fn tally(candidates: Domain, rows: vec4u) -> Tally {
    var sum = Tally(0xffffffffu, 0u);
    var rest = candidates;
    loop {
        let bit = first(rest);
        let own = halvings(rows, bit);
        let fewest = min(sum.fewest, own);
        let weight = halved(tables[rows.x + 2u * bit], own - fewest);
        sum = Tally(fewest, halved(sum.total, sum.fewest - fewest) + weight);
        rest = without(rest, with_bit(Domain(), bit));
        if same(rest, Domain()) {
            break;
        }
    }
    return sum;
}

fn choose(candidates: Domain, rows: vec4u, random: u32) -> u32 {
    let weights = tally(candidates, rows);
    let goal = random % max(weights.total, 1u);
    var sum = 0u;
    var chosen = 0u;
    var rest = candidates;
    loop {
        let bit = first(rest);
        let weight = halved(tables[rows.x + 2u * bit], halvings(rows, bit) - weights.fewest);
        chosen = select(chosen, bit, weight > 0u);
        sum += weight;
        rest = without(rest, with_bit(Domain(), bit));
        if sum > goal || same(rest, Domain()) {
            break;
        }
    }
    return chosen;
}

fn decide(cell: vec2u, round_key: u32) {
    var domain = load(place(cell));
    let rows = corner_choices(cell);
    var layer = 0u;
    loop {
        let mask = read_domain(LAYER_MASKS + layer * WORDS);
        let candidates = both(domain, mask);
        if count(candidates) > 1u {
            let random = fold(round_key, (cell.y * BLOCK_SIDE + cell.x) * 16u + layer);
            domain = with_bit(without(domain, mask), choose(candidates, rows, random));
            if layer + 1u < SLICES {
                domain = close(domain);
            }
        }
        layer++;
        if layer == SLICES {
            break;
        }
    }
    store(place(cell), domain);
}

// Chosen cells are never neighbours, so the next turn can start without a barrier.
fn collapse(order: u32, attempt_key: u32, round_key: u32, collapses: u32, turns: u32) {
    var chosen = open & (1u << bit_of(lattice_place(attempt_key, collapses)));
    if order == ORDER_SCATTER {
        chosen = scatter(round_key);
    } else if order == ORDER_SWEEP {
        chosen = sweep(turns);
    } else if GROWS != 0u && order == ORDER_GROW {
        chosen = grow(attempt_key, round_key);
    }
    if chosen != 0u {
        decide(cell_of(firstTrailingBit(chosen)), round_key);
        atomicOr(&pending[sector], chosen);
    }
}
