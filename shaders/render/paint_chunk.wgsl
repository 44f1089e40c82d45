// Paints a chunk's page from its tiles, with a colour for each cell.

const NODE_FIELDS = 1u;

// For each texel, the sum of the sprites over it, in 16 bits a channel.
var<workgroup> cover: array<atomic<u32>, 2u * PAGE_TEXELS * PAGE_TEXELS>;

// Lays one atlas cell's mean colour over `below`.
fn lay(below: vec3f, place: u32, layer: u32) -> vec3f {
    let mean = mean_color(place);
    return below * (1.0 - mean.a) + mean.rgb * style.tints[layer].rgb;
}

// `local` counts from the chunk's corner, and may lie in a neighbour.
fn slot_near(local: vec2i) -> u32 {
    let towards = vec2u(local + i32(CHUNK_SIDE)) / CHUNK_SIDE;
    return jobs[job_index].neighbours[3u * towards.y + towards.x];
}

// Variants of one tile differ little at a pixel a cell, so its first stands for all.
fn first_place(tile: u32) -> u32 {
    return frame_place(variant_of(tile, 0u), 0u);
}

fn ground_color(local: vec2i) -> vec3f {
    var color = BACKDROP;
    let slot = slot_near(local);
    let skin_table = skin_table_at(slot, vec2u(local) % CHUNK_SIDE);
    for (var layers = GROUND_LAYERS; layers != 0u; layers &= layers - 1u) {
        let layer = firstTrailingBit(layers);
        let tile = skin_table + plane_at(slot, layer, vec2u(local) % CHUNK_SIDE);
        if HAS_UNDERLAYS != 0u && underlay(tile) != NO_TILE {
            color = lay(color, first_place(underlay(tile)), layer);
        }
        if is_ground(tile) {
            color = lay(color, first_place(tile), layer);
        }
    }
    return color;
}

// Adds the sprite that stands in a cell, if any, to the `cover` of the texels that it overhangs.
fn spread_sprite(layer: u32, local: vec2i) {
    let tile = tile_at(slot_near(local), layer, vec2u(local) % CHUNK_SIDE);
    if !is_sprite(tile) {
        return;
    }
    let variant = variant_of(tile, variant_hash(layer, vec2(job.x, job.y) + local));
    let size = variant_size(variant);
    let place = frame_place(variant, 0u);
    let corner = local + variant_origin(variant) + 1;
    let tint = vec4(style.tints[layer].rgb, 1.0);
    for (var i = 0u; i < size.x * size.y; i++) {
        let part = vec2(i % size.x, i / size.x);
        let texel = vec2u(corner + vec2i(part));
        let mean = vec4u(mean_color(place + part.y * LAYER_CELLS + part.x) * tint * 255.0);
        if mean.a > 0u && max(texel.x, texel.y) < PAGE_TEXELS {
            let at = 2u * (texel.y * PAGE_TEXELS + texel.x);
            atomicAdd(&cover[at], mean.r | (mean.g << 16u));
            atomicAdd(&cover[at + 1u], mean.b | (mean.a << 16u));
        }
    }
}

// A chunk's texel `i` has the colour of cell `i - 1`, and the shade of corner `i`.
@compute @workgroup_size(GROUP)
fn paint_chunk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    begin(group.x);
    let end_field = style.shade_field + min(style.ramp_stops, 1u);
    sample_nodes(index, style.shade_field, end_field, style.first_shade_octave, style.end_shade_octave);
    for (var i = index; i < 2u * PAGE_TEXELS * PAGE_TEXELS; i += GROUP) {
        atomicStore(&cover[i], 0u);
    }
    workgroupBarrier();
    let reach = vec2(REACH_X, REACH_Y) + 1u;
    let sources = CHUNK_SIDE + 2u * reach;
    for (var layers = SPRITE_LAYERS; layers != 0u; layers &= layers - 1u) {
        for (var i = index; i < sources.x * sources.y; i += GROUP) {
            spread_sprite(firstTrailingBit(layers), vec2i(vec2(i % sources.x, i / sources.x)) - vec2i(reach));
        }
    }
    workgroupBarrier();
    for (var i = index; i < PAGE_TEXELS * PAGE_TEXELS; i += GROUP) {
        let texel = vec2(i % PAGE_TEXELS, i / PAGE_TEXELS);
        let shade = shade_at(node_place(min(texel, vec2(CHUNK_SIDE))));
        let sums = vec2(atomicLoad(&cover[2u * i]), atomicLoad(&cover[2u * i + 1u]));
        let sprites = vec4f((sums.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu)) / 255.0;
        // Sprites that overlap hide each other, so their cover grows more slowly than its sum.
        let hidden = 1.0 - pow(max(1.0 - sprites.a / 1.5, 1e-6), 1.5);
        let color = shaded(ground_color(vec2i(texel) - 1), shade) * (1.0 - hidden)
            + sprites.rgb / max(sprites.a, 1e-6) * hidden;
        textureStore(maps, page_corner(job.slot) + texel, vec4(color, encode_shade(shade)));
    }
}
