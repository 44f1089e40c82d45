// Twin of src/solve/cpu/repair.rs.

var<workgroup> to_reset: array<atomic<u32>, SECTORS>;

fn ring_support(cell: vec2u) -> Domain {
    var allowed = all_classes();
    for (var channel = 0u; channel < OUTWARD; channel++) {
        let outside = vec2i(cell) - channel_offset(channel);
        if max(u32(outside.x), u32(outside.y)) >= BLOCK_SIDE {
            let source = cover(outside);
            var ring = Domain();
            for (var layer = 0u; layer < SLICES; layer++) {
                ring = with_bit(ring, tables[FIRST_BITS + layer] + before(source, outside, layer));
            }
            allowed = both(allowed, look_up(channel, ring));
        }
    }
    return allowed;
}

// What the zones at all four corners of a cell have in the table WANTED or ALLOWED.
fn at_corners(table: u32, cell: vec2u) -> Domain {
    let rows = table + (corner_zones(cell) * 4u + vec4(0u, 1u, 2u, 3u)) * WORDS;
    return both(both(read_domain(rows.x), read_domain(rows.y)), both(read_domain(rows.z), read_domain(rows.w)));
}

// Leaves just the class of each fixed tile among `cells`.
fn fix(cells: u32) {
    for (var layer = 0u; layer < SLICES; layer++) {
        let plane = fixed_plane(tables[SLICE_LAYERS + layer]);
        for (var bit = 0u; bit < 16u && plane != NO_SLOT; bit++) {
            let cell = cell_of(bit);
            let tile = fixed_tile(plane, cell);
            if ((cells >> bit) & 1u) != 0u && tile != FREE {
                let others = both(load(place(cell)), read_domain(OTHER_LAYERS + layer * WORDS));
                store(place(cell), with_bit(others, tables[FIRST_BITS + layer] + tables[TILE_CLASSES + tile]));
            }
        }
    }
}

// Gives `cells` their starting domains. An attempt starts `afresh`; a repair does not.
fn reset_cells(cells: u32, afresh: bool, strict: bool, avoids_weightless: bool) {
    dead = 0u;
    if afresh {
        strikes = 0u;
        atomicStore(&pending[sector], WHOLE_SECTOR);
    }
    let in_margin = (corner < vec2(MARGIN)) | (corner >= vec2(BLOCK_SIDE - MARGIN));
    let waived = any(in_margin & ((job_chunk() & vec2(1)) == vec2(0)));
    // Not a scan of the bits of `cells`: FXC would then take the caller's barriers to be in varying flow.
    for (var bit = 0u; bit < 16u; bit++) {
        if ((cells >> bit) & 1u) == 0u {
            continue;
        }
        let cell = cell_of(bit);
        var domain = all_classes();
        if (afresh && strict) || (FORCED != 0u && !waived) {
            domain = at_corners(select(ALLOWED, WANTED, afresh && strict), cell);
        }
        if AVOIDS_WEIGHTLESS != 0u && avoids_weightless && !waived {
            let narrowed = both(domain, read_domain(WEIGHTED));
            if !is_dead(narrowed) {
                domain = narrowed;
            }
        }
        store(place(cell), domain);
    }
    if FIXES_TILES != 0u {
        fix(select(cells, 0u, waived));
    }
    let last = BLOCK_SIDE - 4u;
    let edge = select(0u, 0x1111u, corner.x == 0u) | select(0u, 0x8888u, corner.x == last)
        | select(0u, 0x000fu, corner.y == 0u) | select(0u, 0xf000u, corner.y == last);
    for (var rest = cells & edge; rest != 0u; rest &= rest - 1u) {
        let cell = cell_of(firstTrailingBit(rest));
        store(place(cell), both(load(place(cell)), ring_support(cell)));
    }
}

// The cells of the sector at `origin` that lie from `low` to `high`.
fn box_mask(origin: vec2i, low: vec2i, high: vec2i) -> u32 {
    let start = vec2u(clamp(low - origin, vec2(0), vec2(4)));
    let end = vec2u(clamp(high + 1 - origin, vec2(0), vec2(4)));
    return (((1u << end.x) - (1u << start.x)) * 0x1111u) & ((1u << (4u * end.y)) - (1u << (4u * start.y)));
}

// Marks the box around this sector's dead cells, and returns its own cells that any sector marked.
fn repair() -> u32 {
    if dead != 0u {
        let xs = (dead | (dead >> 4u) | (dead >> 8u) | (dead >> 12u)) & 15u;
        let radius = i32(strikes % MAX_REPAIR_RADIUS + 1u);
        strikes++;
        let low = vec2i(corner + vec2(firstTrailingBit(xs), firstTrailingBit(dead) >> 2u)) - radius;
        let high = vec2i(corner + vec2(firstLeadingBit(xs), firstLeadingBit(dead) >> 2u)) + radius;
        let start = max(low - 1, vec2(0)) >> vec2(2u);
        let end = min(high + 1, vec2(i32(BLOCK_SIDE) - 1)) >> vec2(2u);
        for (var y = start.y; y <= end.y; y++) {
            for (var x = start.x; x <= end.x; x++) {
                let other = y * i32(SECTORS_ACROSS) + x;
                atomicOr(&to_reset[other], box_mask(vec2(x, y) * 4, low, high));
                atomicOr(&pending[other], box_mask(vec2(x, y) * 4, low - 1, high + 1));
            }
        }
    }
    workgroupBarrier();
    return atomicExchange(&to_reset[sector], 0u);
}
