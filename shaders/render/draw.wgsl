// The one draw call: a quad for each instance that cull.wgsl wrote. Colours are premultiplied.

// A frame without pages, or without tiles, uses a pipeline that leaves their code out.
override SHOWS_PAGES: bool;
override SHOWS_TILES: bool;
// Art is blended as it is stored, which is how paint programs show it. An sRGB target undoes this.
override SRGB_TARGET: bool;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var stacks: texture_2d_array<u32>;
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
    let point = select(corners.xy, corners.zw, far_side);
    let pixels = point.x * frame.steps.xy + point.y * frame.steps.zw + frame.anchor_pixels;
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
    var spot = locate(at);
    var from_corner = at - spot.cell;
    if HEXES != 0u {
        // The rectangles of two chunks overlap. Each pixel belongs to just one, if both start from the pixel itself.
        let pixels = quad.position.xy - frame.anchor_pixels;
        let steps = frame.steps;
        let point = (pixels.x * vec2(steps.w, -steps.y) + pixels.y * vec2(-steps.z, steps.x)) / (steps.x * steps.w - steps.y * steps.z);
        spot = locate(point);
        from_corner = point - spot.cell;
        spot.cell = select(floor(at), spot.cell + round(quad.source - point), is_ground);
        if is_ground && (any(spot.cell < quad.bounds.xy) || any(spot.cell > quad.bounds.zw)) {
            return vec4(0.0);
        }
    }
    var color = vec4(0.0);
    var stored: vec4u;
    var depth = 0;
    loop {
        stored = textureLoad(stacks, vec2i(spot.cell), depth, 0);
        // The frames of a ground tile follow each other in the atlas.
        let cell = atlas_cell(stored.x + animation_frame(stored.z, frame.seconds));
        let in_cell = vec2f(vec2i(cell.xy)) + clamp(spot.within, vec2(frame.inset), vec2(1.0 - frame.inset));
        let picture = sample_atlas(select(at, in_cell, is_ground), select(quad.details.y, cell.z, is_ground));
        let shows = TRIANGLES == 0u || !is_ground || spot.is_up == (stored.y >= OF_UP);
        color += picture * unpack_tint(select(quad.details.z, stored.y, is_ground)) * select(0.0, 1.0 - color.a, shows);
        depth++;
        if !is_ground || (stored.x & MORE) == 0u {
            break;
        }
    }
    let shades = vec4f(vec4i((vec4(stored.w) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu))) / 255.0;
    let sides = mix(shades.xy, shades.zw, from_corner.y);
    let ground = shaded(color.rgb + BACKDROP * (1.0 - color.a), decode_shade(mix(sides.x, sides.y, from_corner.x)));
    return select(color, vec4(ground, 1.0), is_ground);
}

@fragment
fn color_quad(quad: Quad) -> @location(0) vec4f {
    let at = clamp(quad.source, quad.bounds.xy, quad.bounds.zw);
    var color = vec4(0.0);
    if SHOWS_TILES && quad.details.x >= KIND_GROUND {
        color = tile_color(quad, at);
    }
    if SHOWS_PAGES && quad.details.x != KIND_SPRITE {
        // Ground fades into its own page here, which spares a second layer over the whole screen.
        let is_ground = SHOWS_TILES && quad.details.x == KIND_GROUND;
        let texel = select(at, at - quad.bounds.xy + vec2f(vec2i(page_corner(quad.details.y))) + 1.0, is_ground);
        let page = textureSampleLevel(maps, smooth_sampler, texel / f32(PAGES_ACROSS * PAGE_TEXELS), 0.0);
        color = mix(vec4(page.rgb, 1.0) * select(1.0, color.a, is_ground), color, select(0.0, frame.near_alpha, is_ground));
    }
    if SRGB_TARGET {
        color = vec4(from_srgb(color.rgb / max(color.a, 1e-6)) * color.a, color.a);
    }
    return color * quad.alpha;
}
