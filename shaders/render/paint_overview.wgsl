// Paints an overview page from the fields, with each zone's mean colour, and draws its landmarks over that.
//
// The two finest levels use the zones that the fields give, so stamps with a `when` show. Coarser ones use biomes
// alone. Alpha is the share that trees hide.

const NODE_FIELDS = MAX_FIELDS;
// Biome samples for each texel.
const SAMPLES = 4u;
const LAST_STAMP_LEVEL = 1u;

// For each field, how far its blend and the waves too short for this page spread its values.
var<workgroup> spreads: array<f32, MAX_FIELDS>;

// Further out, the small shapes that stamps make would only be speckle.
fn zone_color(bits: vec2u) -> vec4f {
    let zone = select(zone_of(bits, ~0u), first_biome(bits), job.level > LAST_STAMP_LEVEL);
    return unpack4x8unorm(style.colors[zone / 4u][zone % 4u]);
}

fn biome_color(texel: vec2u) -> vec4f {
    let key = fold_xy(fields.table.blend_key, vec2(job.x, job.y) + vec2i(texel << vec2(job.level)));
    let texel_nodes = f32(1u << job.level) / f32(node_step());
    var first_pair = fields.table.candidates.xyxy;
    var second_pair = first_pair;
    for (var field = 0u; field < fields.table.field_count; field++) {
        let here = field_at(field, node_place(texel));
        // Each sample takes its own quarter of the spread, and its own part of the texel.
        let h = fold(key, field);
        let quarters = (vec4f((vec4(0u, 1u, 2u, 3u) ^ vec4(h)) & vec4(3u)) + f32(h >> 16u) / 65536.0) / 2.0 - 1.0;
        let within = here.y * vec4(-0.375, -0.125, 0.125, 0.375) + here.z * vec4(0.125, -0.375, 0.375, -0.125);
        let values = vec4i((here.x + within * texel_nodes + quarters * spreads[field]) * f32(ONE));
        first_pair &= vec4(fitting(field, values.x), fitting(field, values.y));
        second_pair &= vec4(fitting(field, values.z), fitting(field, values.w));
    }
    let sum = zone_color(first_pair.xy) + zone_color(first_pair.zw)
        + zone_color(second_pair.xy) + zone_color(second_pair.zw);
    return sum / f32(SAMPLES);
}

fn add_slopes(index: u32) {
    for (var field = 0u; field < fields.table.field_count; field++) {
        let source = fields.table.slopes[field];
        for (var node = index; node < NODES * (NODES - 1u) && source != NO_FIELD; node += GROUP) {
            let at = source * NODES * NODES + node;
            let steepness = slope(nodes[at], nodes[at + 1u], nodes[at + NODES]);
            nodes[field * NODES * NODES + node] += steepness >> firstTrailingBit(node_step() / NODE_STEP);
        }
    }
}

@compute @workgroup_size(GROUP)
fn paint_overview(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    begin(group.x);
    sample_nodes(index, 0u, fields.table.field_count, fields.table.warp_count, fields.table.octave_count);
    if index < MAX_FIELDS {
        var square = pow(f32(fields.table.blends[index]) * 2.0 / f32(ONE) + 1e-9, 2.0);
        for (var k = fields.table.warp_count; k < fields.table.octave_count; k++) {
            let octave = fields.table.octaves[k];
            // An even spread of 0.6 varies as much as a wave of amplitude 1.
            let spread = 0.6 * f32(octave.amplitude) / 4096.0 * f32(octave.ridged == 0u);
            square += select(0.0, spread * spread, octave.field == index && !resolves(octave));
        }
        spreads[index] = sqrt(square);
    }
    workgroupBarrier();
    add_slopes(index);
    workgroupBarrier();
    for (var i = index; i < CORNERS * CORNERS; i += GROUP) {
        let texel = vec2(i % CORNERS, i / CORNERS);
        var map_overlay = vec4(0.0);
        if jobs[job_index].map_overlay != NO_SLOT {
            map_overlay = unpack4x8unorm(u32(lattice[jobs[job_index].map_overlay + i]));
        }
        let color = mix(biome_color(texel), vec4(map_overlay.rgb, 0.0), map_overlay.a);
        textureStore(maps, page_corner(job.slot) + texel, vec4(shaded(color.rgb, shade_at(node_place(texel))), color.a));
    }
}
