// Twin of src/fields/zones.rs. A workgroup fills in a block, and an invocation first samples a
// node, then classes the 4×4 corners to its right and below.

const NODES = ZONE_STRIDE / NODE_STEP + 1u;

var<workgroup> nodes: array<i32, MAX_FIELDS * NODES * NODES>;

// The low byte of `painted` is a biome that takes the place of all that fit the fields.
fn overpainted(bits: vec2u, painted: u32) -> vec2u {
    let biome = painted & 0xffu;
    return select(vec2u(vec2(biome / 32u) == vec2(0u, 1u)) << vec2(biome % 32u), bits, biome == NO_BIOME);
}

@compute @workgroup_size(NODES * NODES)
fn block_zones(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    job_index = dispatch.first_job + group.x;
    let node = vec2(index % NODES, index / NODES);
    let cell = block_origin() + vec2i(node * NODE_STEP);
    let field_count = fields.table.field_count;
    for (var field = 0u; field < field_count; field++) {
        nodes[field * NODES * NODES + index] = long_wave(jobs[job_index].window, field, cell);
    }
    let moved = warped(cell);
    for (var i = fields.table.warp_count; i < fields.table.octave_count; i++) {
        let octave = fields.table.octaves[i];
        let at = octave.field * NODES * NODES + index;
        nodes[at] = add_wave(nodes[at], octave, moved);
    }
    let paint = jobs[job_index].paint;
    for (var field = 0u; field < field_count && paint != NO_SLOT; field++) {
        let at = field * NODES * NODES + index;
        nodes[at] = touched(nodes[at], lattice[paint + at]);
    }
    workgroupBarrier();
    // The last row and column of nodes only serve slopes.
    let has_corners = max(node.x, node.y) < NODES - 1u;
    for (var field = 0u; field < field_count; field++) {
        if has_corners && fields.table.slopes[field] != NO_FIELD {
            let source = fields.table.slopes[field] * NODES * NODES + index;
            nodes[field * NODES * NODES + index] += slope(nodes[source], nodes[source + 1u], nodes[source + NODES]);
        }
    }
    workgroupBarrier();
    // A paused block of an earlier submission may still read this slot.
    if !has_corners || !has_finished(0u) {
        return;
    }

    let tx = vec4(0, 1, 2, 3);
    for (var ty = 0; ty < i32(NODE_STEP); ty++) {
        let row_key = fold(fields.table.blend_key, u32(cell.y + ty));
        let x = u32(cell.x);
        let hashes = vec4(fold(row_key, x), fold(row_key, x + 1u), fold(row_key, x + 2u), fold(row_key, x + 3u));
        var first_pair = fields.table.candidates.xyxy;
        var second_pair = first_pair;
        for (var field = 0u; field < field_count; field++) {
            let above = field * NODES * NODES + index;
            let left = nodes[above] * (4 - ty) + nodes[above + NODES] * ty;
            let right = nodes[above + 1u] * (4 - ty) + nodes[above + NODES + 1u] * ty;
            let values = (left * (4 - tx) + right * tx) >> vec4(4u);
            let blend = fields.table.blends[field];
            first_pair &= vec4(
                fitting(field, values.x + jitter(hashes.x, field, blend)),
                fitting(field, values.y + jitter(hashes.y, field, blend)),
            );
            second_pair &= vec4(
                fitting(field, values.z + jitter(hashes.z, field, blend)),
                fitting(field, values.w + jitter(hashes.w, field, blend)),
            );
        }
        let at = node * NODE_STEP + vec2(0u, u32(ty));
        var planned = ~0u;
        if jobs[job_index].stamps != NO_SLOT {
            planned = u32(lattice[jobs[job_index].stamps + (at.y * ZONE_STRIDE + at.x) / 4u]);
        }
        if paint != NO_SLOT {
            let biomes = u32(lattice[paint + MAX_FIELDS * NODES * NODES + (at.y * ZONE_STRIDE + at.x) / 4u]);
            first_pair = vec4(overpainted(first_pair.xy, biomes), overpainted(first_pair.zw, biomes >> 8u));
            second_pair = vec4(overpainted(second_pair.xy, biomes >> 16u), overpainted(second_pair.zw, biomes >> 24u));
        }
        let word = zone_word(jobs[job_index].slot, at);
        blocks[word] = zone_of(first_pair.xy, planned) | (zone_of(first_pair.zw, planned >> 8u) << 16u);
        blocks[word + 1u] = zone_of(second_pair.xy, planned >> 16u) | (zone_of(second_pair.zw, planned >> 24u) << 16u);
    }
}
