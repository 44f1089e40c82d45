// Twin of src/solve/cpu/collapse.rs.

const NO_OFFER = 0xffffffffu;

var<workgroup> offers: array<u32, SECTORS>;
// The turn count above the inverse of the sweep's place, so that a later round always outbids.
var<workgroup> front: atomic<u32>;

fn lattice_place(attempt_key: u32, collapses: u32) -> vec2u {
    let coarse = collapses & 3u;
    let fine = (collapses >> 2u) & 3u;
    let x = ((coarse ^ (coarse >> 1u)) & 1u) * 2u + ((fine ^ (fine >> 1u)) & 1u);
    let y = (coarse & 1u) * 2u + (fine & 1u);
    return vec2(x + attempt_key, y + (attempt_key >> 2u)) & vec2(3u);
}

fn is_beaten(offer: u32, cell: vec2u, towards: vec2u) -> bool {
    let rival = offers[sector_of(towards)];
    let there = (towards & vec2(~3u)) + vec2(rival & 3u, (rival >> 2u) & 3u);
    let apart = abs(vec2i(there) - vec2i(cell));
    return rival < offer && max(apart.x, apart.y) <= i32(SCATTER_GAP);
}

// These two return a mask of this sector's chosen cell, if it has one.
fn scatter(round_key: u32) -> u32 {
    var offer = NO_OFFER;
    for (var rest = open; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        let cell = cell_of(bit);
        let tie = (fold(~round_key, cell.y * BLOCK_SIDE + cell.x) >> 15u) << 4u;
        offer = min(offer, (count(load(place(cell))) << 21u) | tie | bit);
    }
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

fn choose(candidates: Domain, rows: vec4u, random: u32) -> u32 {
    var fewest = 0xffffffffu;
    var total = 0u;
    var rest = candidates;
    loop {
        let bit = first(rest);
        let own = halvings(rows, bit);
        let was = fewest;
        fewest = min(was, own);
        total = halved(total, was - fewest) + halved(tables[rows.x + 2u * bit], own - fewest);
        rest = without(rest, with_bit(Domain(), bit));
        if same(rest, Domain()) {
            break;
        }
    }
    let goal = random % max(total, 1u);
    var sum = 0u;
    var chosen = 0u;
    rest = candidates;
    loop {
        let bit = first(rest);
        let weight = halved(tables[rows.x + 2u * bit], halvings(rows, bit) - fewest);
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
    let rows = CHOICES + corner_zones(cell) * (2u * BITS);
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
    }
    if chosen != 0u {
        decide(cell_of(firstTrailingBit(chosen)), round_key);
        atomicOr(&pending[sector], chosen);
    }
}
