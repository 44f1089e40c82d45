// Writes the instance list of what is on screen, in drawing order, and the arguments of its draw.
//
// A *segment* is one rectangle, or one row of one chunk of the near grid. Segments are counted,
// summed and then written, which keeps their order: rectangles first, then sprites from top to bottom.

struct Rect {
    x: i32,
    y: i32,
    side: i32,
    kind: u32,
    slot: u32,
    stack_slot: u32,
    alpha: f32,
}

struct NearChunk {
    slot: u32,
    alpha: f32,
}

struct Instance {
    corners: vec4f,
    source: vec4f,
    bounds: vec4f,
    kind: u32,
    layer: u32,
    tint: u32,
    alpha: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> style: Style;
@group(0) @binding(2) var<storage> rects: array<Rect>;
@group(0) @binding(3) var<storage> near_chunks: array<NearChunk>;
@group(0) @binding(4) var<storage> chunks: array<u32>;
@group(0) @binding(5) var<storage> art: array<u32>;
// For each segment, first its number of instances and then the index of its first.
@group(0) @binding(6) var<storage, read_write> segments: array<u32>;
@group(0) @binding(7) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(8) var<storage, read_write> draw_arguments: array<u32, 4>;
@group(0) @binding(9) var<storage> stack_jobs: array<StackJob>;
@group(0) @binding(10) var stacks: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(11) var maps: texture_2d<f32>;

// A sprite fades out as it shrinks to this size. A speck costs nearly as much to draw as a tree.
const SPECK_PIXELS = 4.5;

var<workgroup> sums: array<u32, CULL_GROUP>;

fn row_count() -> u32 {
    return frame.grid_size.x / CHUNK_SIDE * frame.grid_size.y;
}

// A pack that is drawn layer by layer goes through the rows once for each layer.
fn segment_count() -> u32 {
    return frame.rect_count + row_count() * SWEEPS;
}

fn on_screen(corners: vec4f) -> bool {
    let along = corners.xxzz * frame.steps.xyxy;
    let down = corners.yyww * frame.steps.zwzw;
    let low = min(along.xy, along.zw) + min(down.xy, down.zw) + frame.anchor_pixels;
    let high = max(along.xy, along.zw) + max(down.xy, down.zw) + frame.anchor_pixels;
    return all(high > vec2(0.0)) && all(low < frame.screen);
}

fn world_cell(in_grid: vec2u) -> vec2i {
    return frame.anchor + frame.grid_first + vec2i(in_grid);
}

fn in_chunk(in_grid: vec2u) -> vec2u {
    return vec2u(world_cell(in_grid)) % CHUNK_SIDE;
}

fn near_chunk(in_grid: vec2u) -> NearChunk {
    let chunk = (in_grid + in_chunk(vec2(0u))) / CHUNK_SIDE;
    return near_chunks[chunk.y * (frame.grid_size.x / CHUNK_SIDE) + chunk.x];
}

fn rect_instance(rect: Rect) -> Instance {
    let corners = vec4f(vec4(rect.x, rect.y, rect.x + rect.side, rect.y + rect.side));
    let side = f32(CHUNK_SIDE);
    if rect.kind == KIND_GROUND {
        let source = vec4f(stack_corner(rect.stack_slot).xyxy) + vec4(0.0, 0.0, side, side);
        // Hexes jut out of their chunk.
        let grown = vec4(-0.5, -0.5, 0.5, 0.5) * f32(HEXES);
        return Instance(corners + grown, source + grown, source - vec4(0.0, 0.0, 0.001, 0.001), rect.kind, rect.slot, 0u, rect.alpha);
    }
    let page = vec4f(page_corner(rect.slot).xyxy);
    let source = page + vec4(0.0, 0.0, side, side) + select(1.0, 0.5, rect.kind == KIND_OVERVIEW);
    return Instance(corners, source, source, rect.kind, 0u, 0u, rect.alpha);
}

// Returns 1 if a sprite shows, and then stores it at `index` if `write`. `cell` counts from the anchor.
fn add_sprite(variant: u32, picture: u32, cell: vec2f, pose: Pose, opacity: f32, write: bool, index: u32) -> u32 {
    let size = vec2f(variant_size(variant));
    // Filtering spreads a sprite by up to a texel.
    let spread = vec4(-2.0, -2.0, 2.0, 2.0) * frame.inset;
    let visible = clamp(variant_visible(variant) + spread, vec4(0.0), size.xyxy);
    let foot = cell + PIVOT * (1.0 - pose.scale) + pose.offset;
    let corners = foot.xyxy + (vec4f(variant_origin(variant).xyxy) + visible) * pose.scale;
    let extent = (variant_visible(variant).zw - variant_visible(variant).xy) * frame.zoom;
    let alpha = opacity * saturate((max(extent.x, extent.y) - SPECK_PIXELS) / 1.5);
    let shows = alpha > 0.0 && on_screen(corners);
    if shows && write && index < arrayLength(&instances) {
        let place = atlas_cell(frame_place(variant, picture));
        let source = vec4f(place.xyxy);
        let bounds = source + vec4(vec2(frame.inset), size - frame.inset);
        instances[index] = Instance(corners, source + visible, bounds, KIND_SPRITE, place.z, pack_tint(pose.tint), alpha);
    }
    return u32(shows);
}

// Goes through a segment's instances, storing them from `first` on if `write`. Returns their number.
fn visit(segment: u32, write: bool, first: u32) -> u32 {
    if segment < frame.rect_count {
        let instance = rect_instance(rects[segment]);
        let shows = on_screen(instance.corners);
        if write && shows {
            instances[first] = instance;
        }
        return u32(shows);
    }
    let across = frame.grid_size.x / CHUNK_SIDE;
    let row = (segment - frame.rect_count) % row_count();
    let own_layers = select(~0u, 1u << ((segment - frame.rect_count) / row_count()), SWEEPS > 1u);
    let start = vec2(row % across * CHUNK_SIDE, row / across);
    let chunk = near_chunk(start);
    var count = 0u;
    for (var layers = select(SPRITE_LAYERS & own_layers, 0u, chunk.slot == NO_SLOT); layers != 0u; layers &= layers - 1u) {
        let layer = firstTrailingBit(layers);
        var found = 0u;
        for (var x = 0u; x < CHUNK_SIDE; x++) {
            found |= u32(is_sprite(tile_at(chunk.slot, layer, vec2(x, in_chunk(start).y)))) << x;
        }
        for (; found != 0u; found &= found - 1u) {
            let in_grid = start + vec2(firstTrailingBit(found), 0u);
            let hash = variant_hash(layer, world_cell(in_grid));
            let variant = variant_of(tile_at(chunk.slot, layer, in_chunk(in_grid)), hash);
            let picture = animation_frame(variant_animation(variant), frame.seconds);
            let cell = vec2f(frame.grid_first + vec2i(in_grid));
            count += add_sprite(variant, picture, cell, pose_of(layer, hash), chunk.alpha, write, first + count);
        }
    }
    // The actor follows the last row whose sprites stand behind it.
    let actor_cell = frame.actor_feet - PIVOT;
    let actor_row = u32(i32(floor(actor_cell.y)) - frame.grid_first.y);
    let is_last = row % across == across - 1u && segment + row_count() >= segment_count();
    if frame.actor_frame != NO_SLOT && is_last && start.y == actor_row {
        let pose = Pose(vec2(0.0), 1.0, vec3(1.0));
        let variant = style.table_starts.y - VARIANT_WORDS;
        count += add_sprite(variant, frame.actor_frame, actor_cell, pose, frame.near_alpha, write, first + count);
    }
    return count;
}

@compute @workgroup_size(CULL_GROUP)
fn count_segments(@builtin(global_invocation_id) id: vec3u) {
    if id.x < segment_count() {
        segments[id.x] = visit(id.x, false, 0u);
    }
}

@compute @workgroup_size(CULL_GROUP)
fn sum_segments(@builtin(local_invocation_index) index: u32) {
    let share = (segment_count() + CULL_GROUP - 1u) / CULL_GROUP;
    let end = min((index + 1u) * share, segment_count());
    var total = 0u;
    for (var segment = index * share; segment < end; segment++) {
        total += segments[segment];
    }
    sums[index] = total;
    workgroupBarrier();
    total = 0u;
    for (var earlier = 0u; earlier < index; earlier++) {
        total += sums[earlier];
    }
    for (var segment = index * share; segment < end; segment++) {
        let count = segments[segment];
        segments[segment] = total;
        total += count;
    }
    if index == CULL_GROUP - 1u {
        draw_arguments = array(4u, min(total, arrayLength(&instances)), 0u, 0u);
    }
}

@compute @workgroup_size(CULL_GROUP)
fn write_segments(@builtin(global_invocation_id) id: vec3u) {
    if id.x < segment_count() {
        _ = visit(id.x, true, segments[id.x]);
    }
}
