// The sun, the sky, haze and water. Colours are linear.

const SUNLIGHT = vec3(1.0, 0.86, 0.64);
// What a surface gets from the sky if it faces up, and from the ground if it faces down.
const SKYLIGHT = vec3(0.36, 0.44, 0.58);
const GROUNDLIGHT = vec3(0.36, 0.34, 0.28);
const ZENITH = vec3(0.09, 0.30, 0.78);
const HORIZON = vec3(0.62, 0.76, 0.90);
// How fast water swallows red, green and blue, for each cell, and the colour that is left.
const ABSORPTION = vec3(1.25, 0.36, 0.26);
const DEEP_WATER = vec3(0.012, 0.17, 0.40);

// A square is near enough to sRGB for light that is only looked at.
fn to_linear(color: vec3f) -> vec3f {
    return color * color;
}

// From 0 to 1. It repeats after `period` of its waves.
fn noise(at: vec2f, period: u32) -> f32 {
    let first = vec2u(vec2i(floor(at)));
    let xs = ((first.x + vec4(0u, 1u, 0u, 1u)) & vec4(period - 1u)) * 0x9e3779b1u;
    let ys = ((first.y + vec4(0u, 0u, 1u, 1u)) & vec4(period - 1u)) * 0x85ebca77u;
    let mixed = xs ^ ys;
    let corners = vec4f(((mixed ^ (mixed >> vec4(15u))) * 0x2c1b3c6du) >> vec4(16u)) / 65535.0;
    let share = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    let sides = mix(corners.xy, corners.zw, share.y);
    return mix(sides.x, sides.y, share.x);
}

// Noise that lies still on the land, with this many waves to a cell. That is a power of two.
fn pattern(ground: vec2f, waves: f32) -> f32 {
    return noise((ground + eye.pattern_origin) * waves, u32(PATTERN_CELLS * waves));
}

// From -1 to 1: noise whose waves are a few pixels long wherever it is seen. Each octave lies
// still, and fades into the next.
fn grain(ground: vec2f, cells_per_pixel: f32) -> f32 {
    let octave = clamp(log2(cells_per_pixel * 2.2), 0.0, 5.0);
    let waves = exp2(-floor(octave));
    let shares = vec2(1.0 - fract(octave), fract(octave));
    return dot(vec2(pattern(ground, waves), pattern(ground, waves / 2.0)) * 2.0 - 1.0, normalize(shares));
}

fn clear_sky(direction: vec3f) -> vec3f {
    let lowness = 1.0 - saturate(direction.y);
    let sunward = saturate(dot(direction, SUN));
    let glow = vec3(0.30, 0.22, 0.08) * sunward * sunward * sunward * sunward;
    return (mix(ZENITH, HORIZON, lowness * lowness * lowness * lowness) + glow) * eye.ambient;
}

fn sky(direction: vec3f) -> vec3f {
    // The clouds drift by one period in a round of the clock.
    let at = direction.xz / (max(direction.y, 0.0) + 0.12) * 1.3 + vec2(eye.seconds / 128.0, 0.0);
    let cloud = 0.56 * noise(at, 32u) + 0.28 * noise(at * 2.0 + 5.3, 64u) + 0.16 * noise(at * 4.0 + 1.7, 128u);
    let cover = smoothstep(0.56, 0.7, cloud) * smoothstep(0.02, 0.2, direction.y);
    let white = mix(vec3(1.0, 0.98, 0.95), vec3(0.74, 0.8, 0.9), smoothstep(0.66, 0.88, cloud)) * eye.ambient;
    let disc = smoothstep(0.9990, 0.9996, dot(direction, SUN));
    return mix(clear_sky(direction) + disc, white, 0.9 * cover);
}

// It hides the end of the land. Height counts for little, so that a view from above stays clear.
fn hazed(color: vec3f, from_eye: vec3f, direction: vec3f) -> vec3f {
    let along = length(from_eye.xz) / eye.view_distance;
    let depth = along + 0.1 * abs(from_eye.y) / eye.view_distance;
    let thick = 1.0 - exp(-depth * (0.35 + 1.3 * depth));
    let share = mix(thick, 1.0, smoothstep(0.7, 0.98, along));
    // Thin haze is bluer than the horizon.
    return mix(color, clear_sky(direction) * mix(vec3(0.5, 0.72, 1.0), vec3(1.0), share), share);
}

// `sun` is the share of it that no shadow takes.
fn light(normal: vec3f, sun: f32) -> vec3f {
    return SUNLIGHT * saturate(dot(normal, SUN)) * sun + mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y);
}

// The rise of the waves along x and z. Each has a whole number of crests in the pattern, and of beats in the clock.
fn ripples(ground: vec2f) -> vec2f {
    let turns = (ground + eye.pattern_origin) / PATTERN_CELLS;
    let bent = pattern(ground, 0.25) * 1.3;
    let xs = vec4(97.0, -151.0, 283.0, -61.0);
    let zs = vec4(41.0, 113.0, 197.0, 431.0);
    let beats = fract(vec4(0.25, 0.375, 0.5, 0.625) * eye.seconds);
    let rises = cos(6.2831853 * fract(xs * turns.x + zs * turns.y + beats + bent * vec4(1.0, -1.0, 2.0, -2.0)));
    let shares = rises * vec4(3.0, 1.7, 0.8, 0.5) * 1e-4;
    return vec2(dot(shares, xs), dot(shares, zs)) * (0.35 + pattern(ground, 0.5));
}

// What lies `depth` under water, as it looks from above the surface. No triangle stands for that surface: the ray is
// followed back to it. `footprint` is the cells to a pixel.
fn under_water(color: vec3f, place: vec3f, depth: f32, direction: vec3f, sun: f32, footprint: f32) -> vec3f {
    let path = min(depth / max(abs(direction.y), 0.02), distance(place, eye.position));
    let surface = (place - direction * path).xz;
    let nearness = 1.0 / (1.0 + 6.0 * footprint);
    let rise = ripples(surface) * nearness;
    let normal = normalize(vec3(-rise.x, 1.0, -rise.y));

    // Refraction steepens the ray, so it crosses at most half as much water again as the sun's does.
    let passed = exp(-ABSORPTION * (depth + min(path, 1.5 * depth) * 0.6));
    let lit = light(normal, mix(1.0, sun, passed.g)) * eye.ambient;
    // Waves gather the light on the bed.
    let gathered = 1.0 + (rise.x + rise.y) * 1.6 * saturate(depth * 3.0);
    var seen = color * passed * gathered + DEEP_WATER * lit * (1.0 - passed.b);
    var mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y);
    let grazing = 1.0 - saturate(abs(dot(direction, normal)));
    let fresnel = 0.03 + 0.55 * grazing * grazing * grazing * grazing;
    seen = mix(seen, clear_sky(mirrored), fresnel);
    // The sun lies on the water as a wide sheen, with sparks where small waves catch it.
    let facing = dot(mirrored, SUN);
    let sparks = smoothstep(0.72, 0.9, pattern(surface + rise * 6.0, 8.0)) * smoothstep(0.97, 0.998, facing) * nearness * nearness;
    seen += SUNLIGHT * (0.06 * smoothstep(0.9, 1.0, facing) + 0.9 * sparks) * sun;

    let surge = 0.035 + 0.02 * sin(6.2831853 * fract(eye.seconds * 0.25)) + 0.05 * pattern(surface, 2.0);
    let foam = (1.0 - smoothstep(0.6 * surge, surge, depth)) * nearness;
    return mix(color, mix(seen, 0.9 * light(normal, sun), 0.75 * foam), smoothstep(0.0, 0.01 + 0.05 * footprint, depth));
}
