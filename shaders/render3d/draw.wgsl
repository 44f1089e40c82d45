// Colours the one draw call: meshes, the land with its tiles draped over it, water and the sky.

// Light is linear here, and a target that is not needs it in sRGB.
override LINEAR_TARGET = false;

@group(0) @binding(7) var stacks: texture_2d_array<u32>;
@group(0) @binding(8) var maps: texture_2d<f32>;
// For each corner of each relief: the x and z of its normal, and the depth of the water.
@group(0) @binding(9) var slopes: texture_2d<f32>;
@group(0) @binding(10) var shadows: texture_depth_2d_array;
@group(0) @binding(11) var comparer: sampler_comparison;

const NO_HALF_SLOT = NO_SLOT & 0xffffu;

// What a pixel shows, before any light.
struct Surface {
    // In sRGB.
    color: vec3f,
    normal: vec3f,
    depth: f32,
    // The share of distant land that trees hide.
    canopy: f32,
}

// The share of the sun that reaches a place.
fn sunshine(place: vec3f, normal: vec3f) -> f32 {
    let near = (eye.shadows_from_space[0] * vec4(place, 1.0)).xy;
    let cascade = u32(max(abs(near.x), abs(near.y)) > 0.96);
    let moved = place + (normal * 1.4 + SUN * 0.8) * eye.shadow_texels[cascade];
    let own = (eye.shadows_from_space[cascade] * vec4(moved, 1.0)).xyz;
    let uv = own.xy * vec2(0.5, -0.5) + 0.5;
    let step = 0.6 / f32(textureDimensions(shadows).x);
    let lit = textureSampleCompareLevel(shadows, comparer, uv + step * vec2(1.0, 0.4), cascade, own.z)
        + textureSampleCompareLevel(shadows, comparer, uv + step * vec2(-0.4, 1.0), cascade, own.z)
        + textureSampleCompareLevel(shadows, comparer, uv + step * vec2(-1.0, -0.4), cascade, own.z)
        + textureSampleCompareLevel(shadows, comparer, uv + step * vec2(0.4, -1.0), cascade, own.z);
    let gone = max(smoothstep(0.85, 0.99, max(abs(own.x), abs(own.y))), smoothstep(0.7, 0.97, remoteness(place.xz) / eye.tile_distance));
    return mix(lit / 4.0, 1.0, gone);
}

// The ground tiles at a point of a chunk, as shaders/render/ground.wgsl has stacked them.
fn tiles_color(index: u32, own_stacks: u32, at: vec2f, footprint: f32) -> vec3f {
    let spot = locate(clamp(at, vec2(0.0), vec2(f32(CHUNK_SIDE) - 0.001)));
    var texel = vec2i(stack_corner(own_stacks)) + clamp(vec2i(spot.cell), vec2(0), vec2(i32(CHUNK_SIDE) - 1));
    if HEXES != 0u {
        // The hexes of the next chunk jut in.
        let moved = vec2u(spot.cell + f32(CHUNK_SIDE));
        let slot = patches[index].stacks[moved.x / CHUNK_SIDE + 3u * (moved.y / CHUNK_SIDE)];
        texel = select(vec2i(stack_corner(slot) + moved % CHUNK_SIDE), texel, slot == NO_SLOT);
    }
    let texels = f32(CELL_TEXELS);
    let level = clamp(log2(footprint * texels), 0.0, log2(texels));
    let inset = 0.5 * exp2(ceil(level)) / texels;
    var within = clamp(spot.within, vec2(inset), vec2(1.0 - inset));
    if PIXEL_ART != 0u {
        let edge = round(within * texels);
        within = (edge + clamp((within * texels - edge) * max(1.0 / (footprint * texels), 1.0), vec2(-0.5), vec2(0.5))) / texels;
    }
    var color = vec4(0.0);
    var stored: vec4u;
    for (var depth = 0; ; depth++) {
        stored = textureLoad(stacks, texel, depth, 0);
        let cell = atlas_cell(stored.x + animation_frame(stored.z, eye.seconds));
        let picture = textureSampleLevel(atlas, repeating_sampler, (vec2f(cell.xy) + within) / f32(LAYER_CELLS), cell.z, level);
        let shows = TRIANGLES == 0u || spot.is_up == (stored.y >= OF_UP);
        color += picture * unpack_tint(stored.y) * select(0.0, 1.0 - color.a, shows);
        if (stored.x & MORE) == 0u {
            break;
        }
    }
    let shades = unpack4x8unorm(stored.w);
    let from_corner = saturate(at - spot.cell);
    let sides = mix(shades.xy, shades.zw, from_corner.y);
    return shaded(color.rgb + BACKDROP * (1.0 - color.a), decode_shade(mix(sides.x, sides.y, from_corner.x)));
}

// `slots` has a relief and a page. A chunk's page has its texels on cells, and any other on corners.
fn page_surface(slots: u32, texel: vec2f, is_chunk: bool) -> Surface {
    let relief = slots & 0xffffu;
    let in_slopes = vec2f(vec2(relief % RELIEFS_ACROSS, relief / RELIEFS_ACROSS) * CORNERS_ACROSS) + texel + 0.5;
    let slope = textureSampleLevel(slopes, repeating_sampler, in_slopes / f32(RELIEFS_ACROSS * CORNERS_ACROSS), 0.0).xyz * 2.0 - 1.0;
    let in_maps = vec2f(page_corner(slots >> 16u)) + texel + select(0.5, 1.0, is_chunk);
    let color = textureSampleLevel(maps, repeating_sampler, in_maps / f32(PAGES_ACROSS * PAGE_TEXELS), 0.0);
    return Surface(color.rgb, vec3(slope.x, sqrt(saturate(1.0 - dot(slope.xy, slope.xy))), slope.y), slope.z * abs(slope.z) * DEEPEST_SLOPE, select(color.a, 0.0, is_chunk));
}

// `footprint` is the texels to a pixel, and `face` the normal of its triangle.
fn land_surface(point: Point, footprint: f32, face: vec3f) -> Surface {
    let own_stacks = point.slots.z & 0xffffu;
    let is_chunk = own_stacks != NO_HALF_SLOT;
    let texel = clamp(point.uv, vec2(0.0), vec2(f32(CHUNK_SIDE)));
    var own = page_surface(point.slots.x, texel, is_chunk);
    if is_chunk {
        own.depth = point.place.w;
        own.normal = select(own.normal, face, (point.details.z & IS_CLIFF) != 0u);
        // A chunk's page has the colours of what stands in its cells too, which takes over as that shrinks away.
        let to_page = max(smoothstep(0.3, 0.9, footprint), smoothstep(0.6, 0.9, remoteness(point.place.xz) / eye.tile_distance));
        if to_page < 1.0 {
            own.color = mix(tiles_color(point.details.y, own_stacks, texel, footprint), own.color, to_page);
        }
    }
    let morphed = point.color.x;
    if morphed > 0.0 {
        let parent = page_surface(point.slots.y, parent_texel(point.slots.z >> 16u, texel), false);
        own = Surface(mix(own.color, parent.color, morphed), mix(own.normal, parent.normal, morphed), mix(own.depth, parent.depth, morphed), mix(own.canopy, parent.canopy, morphed));
    }
    own.normal = normalize(own.normal);
    let far = smoothstep(0.65, 0.9, remoteness(point.place.xz) / eye.tile_distance) * (1.0 - saturate(own.depth * 8.0));
    if far > 0.0 {
        // Past the last mesh, woods are only a grain of lit crowns and the shade between them.
        let from_eye = point.place.xyz - eye.position;
        let slant = max(abs(dot(normalize(from_eye), own.normal)), 0.04);
        let speck = grain(point.place.xz, length(from_eye) / (eye.focal_pixels * sqrt(slant)));
        let wooded = smoothstep(0.25, 0.9, own.canopy * (1.0 + 0.4 * speck));
        own.color *= 1.0 + far * (speck * mix(0.03, 0.2, wooded) - 0.17 * wooded);
    }
    let bare = (1.0 - smoothstep(STEEP - 0.07, STEEP + 0.07, own.normal.y)) * (1.0 - saturate(own.depth * 4.0));
    if bare > 0.0 {
        let strata = noise(vec2(point.place.y * 2.5 + pattern(point.place.xz, 0.5), 0.5), 1024u) - 0.5;
        own.color = mix(own.color, eye.rock * (1.0 + select(0.0, 0.25 * strata / (1.0 + 4.0 * footprint), is_chunk)), bare);
    }
    return own;
}

@fragment
fn color_point(point: Point) -> @location(0) vec4f {
    let across = dpdx(point.uv);
    let down = dpdy(point.uv);
    let place = point.place.xyz;
    let place_across = dpdx(place);
    let place_down = dpdy(place);
    var color: vec3f;
    if point.details.x == SKY {
        let pixels = (point.clip.xy - eye.screen / 2.0) / eye.focal_pixels;
        color = sky(normalize(eye.forward + eye.right * pixels.x - eye.up * pixels.y));
    } else {
        var surface: Surface;
        var shaded_at = place;
        if point.details.x == MESH {
            let texture = texture_color(point, across, down);
            if HAS_HOLES != 0u && texture.a < 0.5 {
                discard;
            }
            surface = Surface(point.color * texture.rgb, normalize(point.normal.xyz), point.place.w, 0.0);
            // A billboard faces the sun when it casts its shadow, and would lie in that.
            shaded_at += select(0.0, 1.2, point.details.y == SPRITE_TEXTURE) * SUN;
        } else {
            // Ground is mostly seen at a slant, where its narrower step keeps it sharp.
            let steps = vec2(length(across), length(down));
            let footprint = max(min(steps.x, steps.y), 0.35 * max(steps.x, steps.y));
            surface = land_surface(point, footprint, normalize(cross(place_down, place_across)));
        }
        var sun = 1.0;
        if remoteness(place.xz) < eye.tile_distance {
            sun = sunshine(shaded_at, surface.normal);
        }
        color = to_linear(surface.color) * mix(light(surface.normal, sun), vec3(1.2), point.normal.w);
        let from_eye = place - eye.position;
        let direction = normalize(from_eye);
        if surface.depth > 0.0 {
            let footprint = length(from_eye) / (eye.focal_pixels * sqrt(max(abs(direction.y), 0.02)));
            color = under_water(color, place, surface.depth, direction, sun, footprint);
        }
        color = hazed(color, from_eye, direction);
    }
    // Bright colours come to white gently, which keeps the form of snow.
    let over = max(color - 0.75, vec3(0.0));
    let shown = sqrt(color - over + 0.25 * over / (over + 0.25));
    return vec4(select(shown, from_srgb(shown), LINEAR_TARGET), 1.0);
}
