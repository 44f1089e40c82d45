// Draws the sprites of an atlas, each in the frame that the time asks for. `textures.rs` describes the textures.

#import bevy_sprite::{mesh2d_functions, mesh2d_view_bindings::{globals, view}}
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb, srgb_to_linear}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var pictures: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var pictures_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var table: texture_2d<u32>;

const LUMA = vec3(0.2126, 0.7152, 0.0722);
const BACKDROP = 0.6;

struct Vertex {
    @builtin(instance_index) instance_index: u32,
    @location(0) position: vec3<f32>,
    @location(1) tint: vec3<f32>,
    @location(2) sprite: u32,
    // Whether this corner is on the right, and at the bottom. Whether the sprite is ground that is cut to a diamond, a
    // hex or a triangle, and whether it is pixel art.
    @location(3) flags: vec4<u32>,
}

struct Fragment {
    @builtin(position) position: vec4<f32>,
    // In texels from the top left of the frame.
    @location(0) place: vec2<f32>,
    @location(1) @interpolate(flat, either) frame: vec4<f32>,
    @location(2) @interpolate(flat, either) tint: vec3<f32>,
    @location(3) @interpolate(flat, either) is_cut: u32,
    @location(4) @interpolate(flat, either) is_pixel_art: u32,
}

fn entry(index: u32) -> vec4<u32> {
    let width = textureDimensions(table).x;
    return textureLoad(table, vec2(index % width, index / width), 0);
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let sprite = entry(in.sprite);
    let frames_passed = u32(globals.time * 1000.0) / max(sprite.z, 1u);
    let frame = vec4<f32>(entry(sprite.x + frames_passed % sprite.y));
    let world_from_local = mesh2d_functions::get_world_from_local(in.instance_index);
    // Cut ground grows by a pixel of the screen, so that with multisampling it fills each pixel whose middle it holds.
    let corner = vec2<f32>(in.flags.xy);
    let pixel = 2.0 / (view.clip_from_view[0][0] * view.viewport.z);
    let outward = (corner * 2.0 - 1.0) * pixel * f32(in.flags.z);
    let local = vec4(in.position + vec3(outward.x, -outward.y, 0.0), 1.0);
    let position = mesh2d_functions::mesh2d_position_local_to_clip(world_from_local, local);
    return Fragment(position, corner * frame.zw + outward, frame, in.tint, in.flags.z, in.flags.w);
}

// The place in `pictures` nearest to one in a frame at which filtering reads only that frame.
fn within(frame: vec4<f32>, place: vec2<f32>) -> vec2<f32> {
    return frame.xy + clamp(place, vec2(0.5), frame.zw - 0.5);
}

fn filtered(frame: vec4<f32>, place: vec2<f32>) -> vec4<f32> {
    let uv = within(frame, place) / vec2<f32>(textureDimensions(pictures));
    return textureSampleLevel(pictures, pictures_sampler, uv, 0.0);
}

// Filtering fades the edge of cut ground, and two faded edges would leave a crack between cells. So this leaves clear
// texels out wherever the others have a quarter of the weight, which the nearest texel always has.
fn seamless_alpha(frame: vec4<f32>, place: vec2<f32>) -> f32 {
    if any(place < vec2(-0.25)) || any(place > frame.zw + 0.25) {
        return 0.0;
    }
    let between = within(frame, place) - 0.5;
    let first = vec2<i32>(between);
    let alphas = vec4(
        textureLoad(pictures, first, 0).a,
        textureLoad(pictures, first + vec2(1, 0), 0).a,
        textureLoad(pictures, first + vec2(0, 1), 0).a,
        textureLoad(pictures, first + vec2(1, 1), 0).a,
    );
    let far = fract(between);
    let near = 1.0 - far;
    let weights = vec4(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y);
    return dot(weights, alphas) / max(dot(weights, sign(alphas)), 0.25);
}

// Premultiplied, in sRGB.
fn picture(in: Fragment) -> vec4<f32> {
    let texels_per_pixel = vec2(
        length(vec2(dpdx(in.place.x), dpdy(in.place.x))),
        length(vec2(dpdx(in.place.y), dpdy(in.place.y))),
    );
    var place = in.place;
    if in.is_pixel_art != 0u {
        // Texels blend only within one pixel of the screen.
        let edge = round(place);
        place = edge + clamp((place - edge) / min(texels_per_pixel, vec2(1.0)), vec2(-0.5), vec2(0.5));
    }
    var color = filtered(in.frame, place);
    // An atlas has no room for mipmaps, so a pixel that spans several texels takes five samples.
    let spread = (texels_per_pixel - 1.0) * 0.4;
    if spread.x > 0.02 {
        let steep = spread * vec2(0.5, 1.0);
        let shallow = spread * vec2(1.0, -0.5);
        color += filtered(in.frame, place + steep) + filtered(in.frame, place - steep);
        color += filtered(in.frame, place + shallow) + filtered(in.frame, place - shallow);
        color /= 5.0;
    }
    if in.is_cut != 0u && color.a > 0.0 {
        color *= seamless_alpha(in.frame, place) / color.a;
    }
    return color;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let texel = picture(in);
    if texel.a == 0.0 {
        discard;
    }
    var color = min(texel.rgb / texel.a * in.tint, vec3(1.0));
#ifdef TONEMAP_IN_SHADER
    color = linear_to_srgb(tonemapping::tone_mapping(vec4(srgb_to_linear(color), 1.0), view.color_grading).rgb);
#endif
#ifdef SRGB_OUTPUT
    return vec4(color * texel.a, texel.a);
#else ifdef OKLAB_OUTPUT
    return vec4(linear_rgb_to_oklab(srgb_to_linear(color)) * texel.a, texel.a);
#else
    // The art is made to blend in sRGB, and its shadows would be pale in linear light. With a gamma of 2, this alpha
    // gives the same brightness over a backdrop of usual brightness.
    let own = dot(color, LUMA);
    let alpha = texel.a * (mix(BACKDROP, own, texel.a) + BACKDROP) / (own + BACKDROP);
    return vec4(srgb_to_linear(color) * alpha, alpha);
#endif
}
