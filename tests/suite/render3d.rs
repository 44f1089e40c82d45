//! What the renderer draws in 3D, checked without a window.

use tileloom::{Camera, Camera3d, Cell, Gpu, Offscreen, Pack, RenderError, Renderer, Rules, WORLD_LIMIT, World, wgpu};

use crate::scene::TERRACES;
use crate::support::{compile, difference, gpu};

const SIZE: [u32; 2] = [256, 160];
/// Red hills, against which any sky shows.
const HILLS: &str = r##"
layers = [{ name = "ground", tiles = [{ name = "clay", sprite = "#e02000" }] }]
fields.elevation = { offset = 0.8, octaves = { 2048 = 0.4, 256 = 0.2, 32 = 0.05 } }
land = { heights = [[0, 0], [2, 400]], rock = "#c02000" }
"##;

struct View {
    world: World,
    offscreen: Offscreen,
}

impl View {
    fn new(gpu: &Gpu, rules: Rules, solves_on_gpu: bool) -> Self {
        let builder = World::builder(rules).pool_chunks(256);
        let world = if solves_on_gpu { builder.gpu(gpu.clone()) } else { builder }.build().unwrap();
        Self { offscreen: Offscreen::new(gpu, &world, SIZE).unwrap(), world }
    }

    /// It looks at the land from the south, with the least tile distance.
    fn camera(&mut self, [x, z]: [f64; 2], pitch: f64, distance: f64) -> Camera3d {
        let height = self.offscreen.scene(&self.world).unwrap().height(&self.world, [x, z]);
        let mut camera = Camera3d::looking_at([x, height, z], 0.0, pitch, distance);
        camera.tile_distance = Some(96.0);
        camera
    }

    /// The frame's triangles and pixels.
    fn settled(&mut self, camera: Camera3d) -> (u32, Vec<u8>) {
        let stats = self.offscreen.settled_frame_3d(&mut self.world, &camera, 0.0).unwrap();
        assert!(stats.complete && stats.draw_calls == 1, "{stats:?}");
        (stats.triangles, self.offscreen.pixels().unwrap())
    }
}

fn sky_pixels(pixels: &[u8]) -> usize {
    pixels.as_chunks().0.iter().filter(|[red, _, blue, _]| blue > red).count()
}

#[test]
fn both_solvers_give_the_same_picture_in_one_draw_with_no_tile_readback() {
    let Some(gpu) = gpu() else { return };
    let rules = Pack::builtin("island").unwrap().compile().unwrap();
    let [mut on_cpu, mut on_gpu] = [false, true].map(|on_gpu| View::new(&gpu, rules.clone(), on_gpu));
    let camera = on_cpu.camera([0.0; 2], -0.5, 25.0);
    let (triangles, pixels) = on_cpu.settled(camera);
    assert!(on_gpu.settled(camera) == (triangles, pixels.clone()));
    assert!(on_gpu.world.chunk(Cell::new(0, 0).chunk()).unwrap().planes().is_none());
    assert!(std::collections::BTreeSet::from_iter(pixels.as_chunks::<4>().0).len() > 2000);

    // The same renderer draws in 2D, and then the same picture again.
    let flat = Camera::for_world(&on_gpu.world, Cell::new(0, 0), 16.0);
    assert_eq!(on_gpu.offscreen.settled_frame(&mut on_gpu.world, &flat, 0.0).unwrap().triangles, 0);
    assert!(on_gpu.settled(camera).1 == pixels);
    on_gpu.world.pin(Cell::new(0, 0), "land/water").unwrap();
    assert!(difference(&on_gpu.settled(camera).1, &pixels) > 0.1);
}

#[test]
fn meshes_are_drawn_where_the_scene_puts_them_even_at_the_worlds_edge() {
    let Some(gpu) = gpu() else { return };
    let hilly = format!("fields.elevation = {{ offset = 1, octaves = {{ 64 = 0.3 }} }}\n{TERRACES}");
    let mut view = View::new(&gpu, compile(&hilly), true);
    for middle in [Cell::new(16, 16), Cell::new(WORLD_LIMIT - 16, 16 - WORLD_LIMIT)] {
        let focus = view.world.add_focus(middle, 1);
        view.world.settle().unwrap();
        let scenery =
            view.offscreen.scene(&view.world).unwrap().of_chunk(view.world.chunk(middle.chunk()).unwrap()).unwrap();
        assert!(scenery.instances.len() > 3);
        for stone in &scenery.instances[..4] {
            let mut place: [f64; 3] =
                std::array::from_fn(|axis| scenery.origin[axis] + f64::from(stone.position[axis]));
            place[1] += 0.3;
            let mut camera = Camera3d::looking_at(place, f64::from(stone.turn), -0.9, 6.0);
            camera.tile_distance = Some(96.0);
            let pixels = view.settled(camera).1;
            let is_stone = |(_, [red, green, blue, _]): &(u32, &[u8; 4])| *red.min(blue) > green.saturating_add(40);
            let places = (0..).zip(pixels.as_chunks().0).filter(is_stone).map(|(at, _)| [at % SIZE[0], at / SIZE[0]]);
            let near = Vec::from_iter(places.filter(|at| (0..2).all(|axis| at[axis].abs_diff(SIZE[axis] / 2) < 30)));
            let mean = [0, 1].map(|axis| near.iter().map(|at| at[axis]).sum::<u32>() / near.len().max(1) as u32);
            assert!(
                near.len() > 150 && (0..2).all(|axis| mean[axis].abs_diff(SIZE[axis] / 2) < 6),
                "{stone:?}: {mean:?}"
            );

            // A hundredth of a cell moves the picture, but only a little.
            camera.eye[0] += 0.01;
            let change = difference(&view.settled(camera).1, &pixels);
            assert!(change > 0.0 && change < 1.0, "{change}");
        }
        view.world.remove_focus(focus);
    }
}

#[test]
fn culling_keeps_what_is_in_view_and_distance_costs_little() {
    let Some(gpu) = gpu() else { return };
    let mut view = View::new(&gpu, compile(HILLS), false);
    let mut camera = view.camera([0.0; 2], -0.2, 100.0);
    camera.view_distance = 2000.0;
    let wide = view.settled(camera).0;
    let mut changed = |change: fn(&mut Camera3d)| {
        let mut own = camera;
        change(&mut own);
        f64::from(view.settled(own).0) / f64::from(wide)
    };
    let [narrow, upward, far] = [
        changed(|camera| camera.fov /= 4.0),
        changed(|camera| (camera.pitch, camera.eye[1]) = (1.5, camera.eye[1] + 200.0)),
        changed(|camera| camera.view_distance *= 10.0),
    ];
    assert!(narrow < 0.6 && upward < 0.05 && far > 1.0 && far < 2.0, "{narrow} {upward} {far}");
}

#[test]
fn a_flight_has_no_holes_or_cracks_and_nothing_pops() {
    let Some(gpu) = gpu() else { return };
    let mut view = View::new(&gpu, compile(HILLS), false);
    // It jumps, so that each frame finds its land half made. All of the view lies below the horizon.
    for frame in 0..40 {
        let mut camera =
            view.camera([f64::from(frame / 8 * 3000 + frame * 9), 0.0], -1.1, f64::from(40 + frame % 8 * 30));
        camera.view_distance = 60_000.0;
        view.world.update().unwrap();
        view.offscreen.frame_3d(&view.world, &camera, f64::from(frame) / 10.0).unwrap();
        assert_eq!(sky_pixels(&view.offscreen.pixels().unwrap()), 0, "frame {frame}");
    }
    // It climbs through the ranges of two levels. Each step changes about as much as the next.
    let mut before = None;
    let mut changes = Vec::from_iter((0..30).filter_map(|step| {
        let mut camera = view.camera([0.0; 2], -1.1, 70.0 * 1.04_f64.powi(step));
        camera.fov = 2.0 * (20.0 / (70.0 * 1.04_f64.powi(step))).atan();
        let pixels = view.settled(camera).1;
        before.replace(pixels.clone()).map(|before| difference(&before, &pixels))
    }));
    changes.sort_by(f64::total_cmp);
    assert!(changes[changes.len() - 1] < 1.5, "{changes:?}");
}

#[test]
fn a_games_own_pass_needs_depth_and_nonsense_leaves_a_picture() {
    let Some(gpu) = gpu() else { return };
    let mut view = View::new(&gpu, compile(HILLS), false);
    let mut renderer = Renderer::new(&gpu, &view.world, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let mut camera = Camera3d::new([f64::NAN, 900.0, f64::MAX], f64::INFINITY, -1.5);
    assert!(matches!(renderer.prepare_3d(&view.world, &camera, SIZE, 0.0), Err(RenderError::NeedsDepth)));
    (camera.fov, camera.view_distance, camera.tile_distance) = (-1.0, f64::NAN, Some(-5.0));
    assert_eq!(sky_pixels(&view.settled(camera).1), 0);
}
