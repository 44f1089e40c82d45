// The one draw call: a quad for each instance that cull.wgsl wrote. Colours are premultiplied.

// A frame without pages, or without tiles, uses a pipeline that leaves their code out.
override SHOWS_PAGES: bool;
override SHOWS_TILES: bool;
// Art is blended as it is stored, which is how paint programs show it. An sRGB target undoes this.
override SRGB_TARGET: bool;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> stacks: array<u32>;
@group(0) @binding(2) var maps: texture_2d<f32>;
@group(0) @binding(3) var atlas: texture_2d_array<f32>;
@group(0) @binding(4) var smooth_sampler: sampler;

struct Quad {
    @builtin(position) position: vec4f,
    @location(0) source: vec2f,
    @location(1) @interpolate(flat) bounds: vec4f,
    // Kind, atlas layer and tint.
    @location(2) @interpolate(flat) details: vec3u,
    @location(3) @interpolate(flat) alpha: f32,
}

@vertex
fn place_quad(
    @builtin(vertex_index) vertex: u32,
    @location(0) corners: vec4f,
    @location(1) source: vec4f,
    @location(2) bounds: vec4f,
    @location(3) details: vec3u,
    @location(4) alpha: f32,
) -> Quad {
    let far_side = (vec2(vertex) & vec2(1u, 2u)) != vec2(0u);
    // Rectangles that touch compute their shared edge from the same whole number, so none has a gap.
    let pixels = select(corners.xy, corners.zw, far_side) * frame.zoom + frame.anchor_pixels;
    let clip = (pixels / frame.screen * 2.0 - 1.0) * vec2(1.0, -1.0);
    return Quad(vec4(clip, 0.0, 1.0), select(source.xy, source.zw, far_side), bounds, details, alpha);
}

// `cells` is a point of the atlas. Enlarged pixel art blends only across the last pixel of a texel.
fn sample_atlas(cells: vec2f, layer: u32) -> vec4f {
    var at = cells;
    if PIXEL_ART != 0u {
        let texels = cells * f32(CELL_TEXELS);
        let edge = round(texels);
        at = (edge + clamp((texels - edge) * frame.sharpness, vec2(-0.5), vec2(0.5))) / f32(CELL_TEXELS);
    }
    return textureSampleLevel(atlas, smooth_sampler, at / f32(LAYER_CELLS), layer, frame.mip_level);
}

// A sprite is drawn as a stack of one picture, so that there is one place that samples the atlas.
fn tile_color(quad: Quad, at: vec2f) -> vec4f {
    let is_ground = quad.details.x == KIND_GROUND;
    let within = fract(at);
    var word = select(0u, (u32(i32(at.y)) * frame.grid_size.x + u32(i32(at.x))) * STACK_WORDS, is_ground);
    let shades = unpack4x8unorm(stacks[word]);
    var color = vec4(0.0);
    loop {
        let place = stacks[word + 1u];
        let tint = select(quad.details.z, stacks[word + 2u], is_ground);
        let cell = atlas_cell(place);
        let in_cell = vec2f(vec2i(cell.xy)) + clamp(within, vec2(frame.inset), vec2(1.0 - frame.inset));
        let picture = sample_atlas(select(at, in_cell, is_ground), select(quad.details.y, cell.z, is_ground));
        color += picture * unpack_tint(tint) * (1.0 - color.a);
        word += 2u;
        if !is_ground || (place & MORE) == 0u {
            break;
        }
    }
    let sides = mix(shades.xy, shades.zw, within.y);
    let ground = shaded(color.rgb + BACKDROP * (1.0 - color.a), decode_shade(mix(sides.x, sides.y, within.x)));
    return select(color, vec4(ground, 1.0), is_ground);
}

@fragment
fn color_quad(quad: Quad) -> @location(0) vec4f {
    let at = clamp(quad.source, quad.bounds.xy, quad.bounds.zw);
    var color: vec4f;
    if SHOWS_PAGES && (!SHOWS_TILES || quad.details.x < KIND_GROUND) {
        color = vec4(textureSampleLevel(maps, smooth_sampler, at / f32(PAGES_ACROSS * PAGE_TEXELS), 0.0).rgb, 1.0);
    } else if SHOWS_TILES {
        color = tile_color(quad, at);
    }
    if SRGB_TARGET {
        let straight = color.rgb / max(color.a, 1e-6);
        let linear = select(pow((straight + 0.055) / 1.055, vec3(2.4)), straight / 12.92, straight < vec3(0.04045));
        color = vec4(linear * color.a, color.a);
    }
    return color * quad.alpha;
}
