// Adds the terraces of a chunk's tiles to its relief. Twin of src/land/terraces.rs.

// The low or the high half of a word.
fn terrace_in(words: vec2u, corner: u32) -> i32 {
    return i32(words[corner / 2u] << (16u - 16u * (corner & 1u))) >> 16u;
}

// At a cell's four corners, by the layers before `end`.
fn terraces_of_cell(slot: u32, local: vec2u, end: u32) -> vec4i {
    var corners = vec4(0);
    for (var layers = TERRACE_LAYERS & ((1u << end) - 1u); layers != 0u; layers &= layers - 1u) {
        let words = tiles[plane_at(slot, firstTrailingBit(layers), local)].terraces;
        let own = vec4(terrace_in(words, 0u), terrace_in(words, 1u), terrace_in(words, 2u), terrace_in(words, 3u));
        corners = select(own, corners, own == vec4(-32768));
    }
    return corners;
}

// The cell at its top left decides a corner, or at the chunk's rim the cell before.
fn terrace_at(slot: u32, corner: vec2u) -> i32 {
    let cell = min(corner, vec2(CHUNK_SIDE - 1u));
    return terraces_of_cell(slot, cell, LAYERS)[corner.x - cell.x + 2u * (corner.y - cell.y)];
}

// As src/scene/land_mesh.rs splits a cell and leaves it out.
fn flags_of_cell(index: u32, local: vec2u) -> u32 {
    let slot = patches[index].colors;
    let own = vec4(
        terrace_at(slot, local),
        terrace_at(slot, local + vec2(1u, 0u)),
        terrace_at(slot, local + vec2(0u, 1u)),
        terrace_at(slot, local + vec2(1u, 1u)),
    );
    let dry = max(own, vec4(i32(round(eye.water * f32(STEPS)))));
    let rise = max(max(dry.x, dry.y), max(dry.z, dry.w)) - min(min(dry.x, dry.y), min(dry.z, dry.w));
    var flags = select(0u, IS_CLIFF, rise > i32(CLIFF_STEPS));
    flags |= select(0u, SPLIT_DOWN_RIGHT, TRIANGLES == 0u && abs(own.x - own.w) < abs(own.y - own.z));
    for (var layers = FILL_LAYERS; layers != 0u; layers &= layers - 1u) {
        let layer = firstTrailingBit(layers);
        let variant = model_variant(index, layer, local);
        if variant != NO_SLOT && (variants[variant].flags & FILLS) != 0u {
            flags |= select(BOTH_FILLED, FIRST_FILLED << ((UP_LAYERS >> layer) & 1u), TRIANGLES != 0u);
        }
    }
    return flags;
}

@compute @workgroup_size(CULL_GROUP)
fn raise(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= CORNERS_ACROSS * CORNERS_ACROSS || patches[id.y].needs_raising == 0u {
        return;
    }
    let corner = vec2(id.x % CORNERS_ACROSS, id.x / CORNERS_ACROSS);
    let at = corner_index(patches[id.y].relief, corner);
    let terrace = u32(terrace_at(patches[id.y].colors, corner)) & 0xffffu;
    reliefs[at].y = (reliefs[at].y & 0x0fff0000u) | terrace | flags_of_cell(id.y, min(corner, vec2(CHUNK_SIDE - 1u)));
}
