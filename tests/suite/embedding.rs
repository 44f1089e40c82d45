//! What a game brings: its own noise, device and render pass.

use tileloom::noise::{Constant, NoiseFn};
use tileloom::wgpu::{self, TextureFormat};
use tileloom::{Camera, Cell, Gpu, Offscreen, RenderError, Renderer, Target, World, WorldError, WorldFile};

use crate::fixtures::Folder;
use crate::support::{
    compile, cover, difference, is_alone, is_streamed, meadow, obeys_links, on_both_solvers, overworld, small, square,
};

const SIZE: [u32; 2] = [256, 128];

/// Sea in the west and land in the east.
struct Slope;

impl NoiseFn<f64, 2> for Slope {
    fn get(&self, [x, _]: [f64; 2]) -> f64 {
        (x / 40.0).clamp(-1.0, 0.3)
    }
}

#[test]
fn a_field_can_come_from_the_game() {
    let builder = || small(&meadow()).field_source("elevation", Slope);
    let [west, shore, east] = [-200, -20, 200].map(|x| on_both_solvers(builder, square(x, 500, 40)));
    assert!(cover(&west, "water", "water") > 0.95 && cover(&east, "water", "water") < 0.05 && obeys_links(&shore));

    for odd in [f64::NAN, f64::INFINITY, -1e300] {
        let mut world = small(&overworld()).field_source("elevation", Constant::new(odd)).build().unwrap();
        assert!(obeys_links(&world.generate(square(-8, -8, 16)).unwrap()));
    }
    let misspelt = small(&meadow()).field_source("elevaton", Slope).build().err().unwrap();
    assert!(misspelt.to_string().contains("did you mean `elevation`?"), "{misspelt}");
}

#[test]
fn a_saved_world_asks_for_its_field_sources() {
    let (folder, mut world) = (Folder::new(), small(&meadow()).field_source("elevation", Slope).build().unwrap());
    WorldFile::create(folder.path("a.world"), &world, None).unwrap();
    let builder = || WorldFile::open(folder.path("a.world")).unwrap().builder(meadow()).unwrap();
    assert!(matches!(builder().build(), Err(WorldError::MissingSource { name, .. }) if name == "elevation"));
    let mut again = builder().field_source("elevation", Slope).build().unwrap();
    assert!(again.generate(square(-20, 0, 40)).unwrap() == world.generate(square(-20, 0, 40)).unwrap());
}

/// With WebGPU's default limits, no features, and an error handler that panics.
fn games_device() -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Gpu::from_device(device, queue).unwrap()
}

fn picture(gpu: &Gpu, world: &mut World, camera: &Camera) -> Vec<u8> {
    let mut offscreen = Offscreen::new(gpu, world, SIZE).unwrap();
    offscreen.settled_frame(world, camera, 0.0).unwrap();
    offscreen.pixels().unwrap()
}

fn picture_from_own_pass(gpu: &Gpu, world: &mut World, camera: &Camera, target: Target) -> Vec<u8> {
    let (device, size) = (gpu.device(), wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 });
    let view = |format, sample_count, usage| {
        let (dimension, usage) = (wgpu::TextureDimension::D2, usage | wgpu::TextureUsages::RENDER_ATTACHMENT);
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension,
            format,
            usage,
            view_formats: &[],
        };
        device.create_texture(&descriptor).create_view(&Default::default())
    };
    let [color, depth] = [target.format, target.depth_format.unwrap()]
        .map(|format| view(format, target.samples, wgpu::TextureUsages::empty()));
    let resolved = view(target.format, 1, wgpu::TextureUsages::COPY_SRC);

    let mut renderer = Renderer::new(gpu, world, target).unwrap();
    renderer.prepare_fully(world, camera, SIZE, 0.0).unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &color,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops: Default::default(),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIZE[0] * SIZE[1]).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE[0]), ..Default::default() };
    encoder.copy_texture_to_buffer(
        resolved.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    gpu.queue().submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    gpu.wait().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

#[test]
fn a_game_draws_the_world_in_its_own_pass_with_depth_and_multisampling() {
    if is_alone() {
        let gpu = games_device();
        let mut world = World::builder(overworld()).gpu(gpu.clone()).build().unwrap();
        let mut target = Target::from(TextureFormat::Rgba8Unorm);
        (target.depth_format, target.samples) = (Some(TextureFormat::Depth32Float), 4);
        for camera in [16.0, 0.5].map(|zoom| Camera::new(Cell::new(9, 9), zoom)) {
            let apart = difference(
                &picture_from_own_pass(&gpu, &mut world, &camera, target),
                &picture(&gpu, &mut world, &camera),
            );
            assert!(apart < 0.5, "{apart} at zoom {}", camera.zoom());
        }
    }
}

#[test]
fn a_world_outlives_its_device_with_all_its_edits() {
    if is_alone() {
        let (mut gpu, camera) = (games_device(), Camera::new(Cell::default(), 8.0));
        let mut world = small(&meadow()).seed(5).gpu(gpu.clone()).build().unwrap();
        world.add_focus(Cell::default(), 20);
        (-3..3).for_each(|x| world.pin(Cell::new(x, 0), "water").unwrap());
        let (before, map) = (picture(&gpu, &mut world, &camera), world.generate(square(-20, -20, 40)).unwrap());
        for solves_on_gpu in [true, false] {
            // It is lost in the middle of a batch.
            let far = world.add_focus(Cell::new(5000, 0), 40);
            world.update().unwrap();
            gpu.device().destroy();
            assert!(world.settle().is_err() && world.generate(square(9000, 0, 8)).is_err());
            assert!(
                Offscreen::new(&gpu, &world, SIZE)
                    .and_then(|mut own| own.settled_frame(&mut world, &camera, 0.0))
                    .is_err()
            );
            world.remove_focus(far);

            gpu = games_device();
            world.set_gpu(solves_on_gpu.then(|| gpu.clone())).unwrap();
            assert!(picture(&gpu, &mut world, &camera) == before && is_streamed(&world, &map));
        }
        assert!(world.undo().unwrap() && world.pins().count() == 5);
    }
}

#[test]
fn a_renderer_refuses_a_world_on_another_instances_device() {
    if is_alone() {
        let world = small(&meadow()).gpu(games_device()).build().unwrap();
        assert!(matches!(Offscreen::new(&games_device(), &world, SIZE), Err(RenderError::WrongWorld)));
    }
}

#[test]
fn sixteen_dense_layers_are_all_drawn_within_the_default_limits() {
    if is_alone() {
        let layer = |index| {
            format!("{{ name = 'l{index}', upright = true, tiles = [{{ name = 't', sprite = '#00{index:02x}ff' }}] }},")
        };
        let rules = compile(&format!("layers = [{}]", String::from_iter((0..16).map(layer))));
        let mut world = World::builder(rules).build().unwrap();
        let mut offscreen = Offscreen::new(&games_device(), &world, [1024, 768]).unwrap();
        offscreen.settled_frame(&mut world, &Camera::new(Cell::default(), 6.0), 0.0).unwrap();
        assert!(offscreen.pixels().unwrap().chunks(4).all(|pixel| pixel == [0, 15, 255, 255]));
    }
}

#[test]
fn a_world_fits_in_a_games_own_types_and_ignores_anothers_focus() {
    fn suits_a_game<T: std::fmt::Debug + Send + Sync>(_: &T) {}
    let builder = small(&meadow());
    suits_a_game(&builder);
    let [mut old, mut new] = [builder.clone(), builder].map(|builder| builder.build().unwrap());
    suits_a_game(&(&old, None::<(Renderer, WorldError, tileloom::Map, tileloom::Pack)>));
    let [stale, _] = [&mut old, &mut new].map(|world| world.add_focus(Cell::default(), 1));
    new.remove_focus(stale);
    assert!(!new.settle().unwrap().is_empty() && new.tile(Cell::default()).is_some());
}
