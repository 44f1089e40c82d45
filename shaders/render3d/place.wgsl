// Places the vertices of a cluster: of a mesh, of the land, of a skirt or of the sky. Shadows and the view share it.

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var<storage> patches: array<LandPatch>;
@group(0) @binding(2) var<storage> reliefs: array<Corner>;
// src/render/perspective/clusters.rs packs them.
@group(0) @binding(3) var<storage> vertices: array<vec4u>;
@group(0) @binding(4) var atlas: texture_2d_array<f32>;
@group(0) @binding(5) var textures: texture_2d_array<f32>;
@group(0) @binding(6) var repeating_sampler: sampler;

struct Point {
    @builtin(position) clip: vec4f,
    // Its place, and the depth of the water over it.
    @location(0) place: vec4f,
    // For a mesh, its normal, and how much it glows.
    @location(1) normal: vec4f,
    // For a mesh, its colour. For land, only the first is used: how far it has turned into its parent.
    @location(2) color: vec3f,
    // For a mesh, in its texture. For land, in texels of its page.
    @location(3) uv: vec2f,
    // The kind. For a mesh, then its texture and its layer of the atlas. For land, then its patch and its cell's flags.
    @location(4) @interpolate(flat) details: vec3u,
    // For land, in 16 bits each: its relief and its colours, the same of its parent, and its stacks and its quadrant.
    @location(5) @interpolate(flat) slots: vec3u,
}

fn halves(word: u32) -> vec2f {
    return vec2f(vec2(i32(word << 16u), i32(word)) >> vec2(16u));
}

// From two bytes, which hold a point of an unfolded octahedron.
fn unpack_normal(word: u32) -> vec3f {
    let flat = unpack4x8snorm(word).zw;
    let y = 1.0 - abs(flat.x) - abs(flat.y);
    let around = flat - sign(flat) * max(-y, 0.0);
    return vec3(around.x, y, around.y);
}

fn mesh_point(vertex: vec4u, place: vec4f, pose: vec3f, tint: u32) -> Point {
    var point: Point;
    let own = vec3(halves(vertex.x), halves(vertex.y).x);
    let normal = unpack_normal(vertex.y);
    let turn = mat2x2(pose.x, -pose.y, pose.y, pose.x);
    let texture = vertex.z >> 24u;
    var offset = vec3(turn * own.xz, own.y * pose.z).xzy;
    point.normal = vec4(normalize(vec3(turn * normal.xz, normal.y * length(pose.xy)).xzy), f32((vertex.y >> 16u) & 1u));
    point.color = unpack4x8unorm(vertex.z).rgb * unpack_tint(tint).rgb;
    point.uv = halves(vertex.w) / f32(UV_STEPS);
    if HAS_SPRITES != 0u && texture == SPRITE_TEXTURE {
        // It leans back to face the camera, but never lies flat in the ground.
        offset = (eye.right * own.x + (eye.up + vec3(0.0, 0.3 - 0.3 * eye.up.y, 0.0)) * own.y) * pose.z;
        point.normal = vec4(0.0, 1.0, 0.0, 0.0);
        point.color = unpack_tint(tint).rgb;
        point.uv = unpack2x16unorm(vertex.w);
    }
    point.place = vec4(place.xyz + offset, place.w - place.y - offset.y);
    point.details = vec3(MESH, texture, vertex.z & 0xffu);
    return point;
}

// For each vertex of a quad, in two bits, its corner: split from the top right, and split from the top left.
const SPLITS = vec2(0x9d8u, 0x1f8u);

fn land_point(index: u32, cluster: u32, vertex: u32) -> Point {
    let own = &patches[index];
    let stride = select(2u, 1u, own.level == 0u);
    let first = vec2(cluster, cluster >> 8u) & vec2(0xffu);
    let quad = vertex / 6u;
    var texel: vec2u;
    var drop = 0.0;
    var flags = 0u;
    if cluster >> 30u == SKIRT {
        let side = (cluster >> 16u) & 3u;
        let corner = (0xb64u >> (2u * (vertex % 6u))) & 3u;
        let along = select(vec2(0, 1), vec2(1, 0), side % 2u == 0u) * select(1, -1, side >= 2u);
        texel = vec2u(vec2i(first) + along * i32((quad + (corner & 1u)) * stride));
        drop = f32(corner >> 1u) * (2.0 + 0.25 * (own.high - own.low));
    } else {
        let cell = first + vec2(quad % LAND_QUADS.x, quad / LAND_QUADS.x) * stride;
        flags = reliefs[corner_index(own.relief, cell)].y;
        let corner = (select(SPLITS.x, SPLITS.y, (flags & SPLIT_DOWN_RIGHT) != 0u) >> (2u * (vertex % 6u))) & 3u;
        texel = cell + vec2(corner & 1u, corner >> 1u) * stride;
        if FILL_LAYERS != 0u && (flags & (FIRST_FILLED << (vertex / 3u % 2u))) != 0u {
            let risen = max(land_risen(ground_of(index, vec2f(cell) + 0.5)), 1.0 - own.fade);
            drop = 0.03 + (1.0 - risen) * eye.fill_drop;
            texel = select(texel, cell, risen == 0.0);
        }
    }
    let ground = ground_of(index, vec2f(texel));
    let morphed = morph(index, ground);
    var heights = height_and_depth(own.relief, texel);
    if morphed > 0.0 {
        heights.x = mix(heights.x, parent_height(index, vec2f(texel)), morphed);
    }
    var point: Point;
    point.place = vec4(ground.x, heights.x - drop, ground.y, heights.y);
    point.color = vec3(morphed, 0.0, 0.0);
    point.uv = vec2f(texel);
    point.details = vec3(LAND, index, flags);
    let low = vec3(own.relief, own.parent_relief, own.stacks[4]) & vec3(0xffffu);
    point.slots = low | (vec3(own.colors, own.parent_colors, own.in_parent) << vec3(16u));
    return point;
}

@vertex
fn place_point(
    @builtin(vertex_index) vertex: u32,
    @location(0) place: vec4f,
    @location(1) pose: vec3f,
    @location(2) details: vec3u,
) -> Point {
    let kind = details.y >> 30u;
    var point: Point;
    if kind == MESH {
        point = mesh_point(vertices[details.y * CLUSTER_VERTICES + vertex], place, pose, details.x);
    } else if kind != SKY {
        point = land_point(details.z, details.y, vertex);
    }
    point.clip = eye.clip_from_space * vec4(point.place.xyz, 1.0);
    if kind == SKY {
        // One triangle covers the screen, behind all else.
        point.clip = vec4(select(vec2(-1.0), vec2(3.0), vec2(vertex) == vec2(1u, 2u)), 0.0, 1.0);
        point.details.x = SKY;
    }
    return point;
}

// Straight alpha, in sRGB. The steps are those of `uv` from pixel to pixel.
fn texture_color(point: Point, across: vec2f, down: vec2f) -> vec4f {
    let texture = point.details.y;
    if HAS_SPRITES != 0u && texture == SPRITE_TEXTURE {
        let color = textureSampleGrad(atlas, repeating_sampler, point.uv, point.details.z, 0.7 * across, 0.7 * down);
        return vec4(color.rgb / max(color.a, 0.01), color.a);
    }
    if HAS_TEXTURES != 0u && texture != 0u {
        return textureSampleGrad(textures, repeating_sampler, point.uv, texture - 1u, across, down);
    }
    return vec4(1.0);
}

@fragment
fn cut_shadow(point: Point) {
    let across = dpdx(point.uv);
    let down = dpdy(point.uv);
    if point.details.x == MESH && texture_color(point, across, down).a < 0.5 {
        discard;
    }
}
