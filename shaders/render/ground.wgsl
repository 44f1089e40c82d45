// Writes a *stack* for each cell of the near grid, so that a fragment has little left to look up:
// the shades at its four corners, then from the top down the place and tint of each picture that
// can be seen. It shares the bindings of cull.wgsl.

var<private> stack_end: u32;

fn push_picture(tile: u32, layer: u32, cell: vec2i) {
    stacks[stack_end] = look_place(look_of(tile, layer, cell), frame.seconds) | MORE;
    stacks[stack_end + 1u] = pack_tint(style.tints[layer].rgb);
    stack_end += 2u;
}

@compute @workgroup_size(CULL_GROUP)
fn stack_ground(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= frame.grid_size.x * frame.grid_size.y {
        return;
    }
    let in_grid = vec2(id.x % frame.grid_size.x, id.x / frame.grid_size.x);
    let slot = near_chunk(in_grid).slot;
    if slot == NO_SLOT {
        return;
    }
    let texel = page_corner(slot) + in_chunk(in_grid);
    let first = id.x * STACK_WORDS;
    stacks[first] = pack4x8unorm(vec4(
        textureLoad(maps, texel, 0).a,
        textureLoad(maps, texel + vec2(1u, 0u), 0).a,
        textureLoad(maps, texel + vec2(0u, 1u), 0).a,
        textureLoad(maps, texel + vec2(1u, 1u), 0).a,
    ));
    stack_end = first + 1u;
    var layers = GROUND_LAYERS;
    while layers != 0u {
        let layer = firstLeadingBit(layers);
        let tile = tile_at(slot, layer, in_chunk(in_grid));
        var hides = false;
        if is_ground(tile) {
            push_picture(tile, layer, world_cell(in_grid));
            hides = has_flag(tile, OPAQUE);
        }
        if HAS_UNDERLAYS != 0u && !hides && underlay(tile) != NO_TILE {
            push_picture(underlay(tile), layer, world_cell(in_grid));
            hides = has_flag(underlay(tile), OPAQUE);
        }
        layers = select(layers ^ (1u << layer), 0u, hides);
    }
    if stack_end == first + 1u {
        stacks[stack_end] = 0u;
        stacks[stack_end + 1u] = BLANK;
    } else {
        stacks[stack_end - 2u] &= ~MORE;
    }
}
