// Twin of `block_biomes` in src/fields/sample.rs. A workgroup fills in a block, and an
// invocation first samples a node, then classes the 4×4 corners to its right and below.

const NODES = BLOCK_SIDE / NODE_STEP + 1u;

var<workgroup> nodes: array<i32, MAX_FIELDS * NODES * NODES>;

@compute @workgroup_size(NODES * NODES)
fn block_biomes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    job_index = dispatch.first_job + group.x;
    let node = vec2(index % NODES, index / NODES);
    let cell = block_origin() + vec2i(node * NODE_STEP);
    let field_count = fields.table.field_count;
    for (var field = 0u; field < field_count; field++) {
        nodes[field * NODES * NODES + index] = long_wave(jobs[job_index].window, field, cell);
    }
    for (var i = 0u; i < fields.table.octave_count; i++) {
        let octave = fields.table.octaves[i];
        nodes[octave.field * NODES * NODES + index] += short_wave(octave, cell);
    }
    workgroupBarrier();

    let next = min(node + 1u, vec2(NODES - 1u));
    let tx = vec4(0, 1, 2, 3);
    for (var ty = 0; ty < i32(NODE_STEP); ty++) {
        let row_key = fold(fields.table.blend_key, u32(cell.y + ty));
        let x = u32(cell.x);
        let hashes = vec4(fold(row_key, x), fold(row_key, x + 1u), fold(row_key, x + 2u), fold(row_key, x + 3u));
        var first_pair = vec4(~0u);
        var second_pair = vec4(~0u);
        for (var field = 0u; field < field_count; field++) {
            let above = (field * NODES + node.y) * NODES;
            let below = (field * NODES + next.y) * NODES;
            let left = nodes[above + node.x] * (4 - ty) + nodes[below + node.x] * ty;
            let right = nodes[above + next.x] * (4 - ty) + nodes[below + next.x] * ty;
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
        let word = biome_word(jobs[job_index].slot, node * NODE_STEP + vec2(0u, u32(ty)));
        blocks[word] = first_biome(first_pair.xy) | (first_biome(first_pair.zw) << 8u)
            | (first_biome(second_pair.xy) << 16u) | (first_biome(second_pair.zw) << 24u);
    }
}
