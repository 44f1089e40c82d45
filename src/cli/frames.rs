//! `tileloom bench --flight` and `--zooms`: how long frames take, with no window.
//! A frame's time runs from the world's update until the device is idle.

use std::time::Instant;

use serde_json::{Value, json};
use tileloom::{Camera, Flight, FrameTimes, Gpu, Offscreen, World};

use super::options::ViewOptions;

/// Pixels to a cell: each level of detail, and the dear places where two levels, or two mip levels, are blended.
const ZOOMS: [f64; 12] = [64.0, 19.0, 9.5, 7.0, 5.8, 5.0, 3.0, 1.25, 0.6, 0.25, 1.0 / 16.0, 1.0 / 64.0];
const FRAMES_AT_EACH_ZOOM: usize = 40;
const PIXELS_PER_FRAME: [f64; 2] = [7.0, 3.0];

struct Rig {
    world: World,
    offscreen: Offscreen,
    /// The time that the frames so far took. It runs the fades, as a window's clock would.
    seconds: f64,
}

impl Rig {
    fn new(gpu: &Gpu, world: World, view: &ViewOptions) -> miette::Result<Self> {
        let mut rig = Self { offscreen: Offscreen::new(gpu, &world, view.size)?, world, seconds: 0.0 };
        // Drivers compile each pipeline at its first use.
        for zoom in [0.25, 5.3, 32.0] {
            rig.settle(&Camera::new(view.centre()?, zoom))?;
        }
        Ok(rig)
    }

    fn settle(&mut self, camera: &Camera) -> miette::Result<()> {
        self.offscreen.settled_frame(&mut self.world, camera, self.seconds)?;
        Ok(())
    }

    /// Each frame's seconds.
    fn time(&mut self, cameras: impl Iterator<Item = Camera>) -> miette::Result<Vec<f64>> {
        let mut times = Vec::new();
        for camera in cameras {
            let start = Instant::now();
            self.world.update()?;
            self.offscreen.frame(&self.world, &camera, self.seconds)?;
            times.push(start.elapsed().as_secs_f64());
            self.seconds += start.elapsed().as_secs_f64();
        }
        Ok(times)
    }
}

/// What was measured, as JSON and as a line.
pub fn heading(gpu: &Gpu, world: &World, [width, height]: [u32; 2]) -> (Value, String) {
    let (pack, preset, solver, adapter) = (world.rules().id(), world.preset(), world.solver_name(), gpu.name());
    (
        json!({"pack": pack, "preset": preset, "solver": solver, "adapter": adapter, "width": width, "height": height}),
        format!("{pack}, {preset}, {solver} solver, {width}x{height} on {adapter}"),
    )
}

/// What either view's flight reports, given each frame's seconds and the chunks that were finished.
pub fn report(gpu: &Gpu, world: &World, size: [u32; 2], seconds: &[f64], chunks: u64) -> (Value, Vec<String>) {
    let times = FrameTimes::new(seconds.to_vec());
    let (mut figures, heading) = heading(gpu, world, size);
    figures["flight"] = json!(times);
    figures["frame_ms"] = seconds.iter().map(|seconds| (seconds * 1e5).round() / 100.0).collect();
    figures["chunks"] = chunks.into();
    (figures, vec![heading, format!("{times}; {chunks} chunks")])
}

pub fn flight(gpu: &Gpu, world: World, view: &ViewOptions) -> miette::Result<(Value, Vec<String>)> {
    let mut rig = Rig::new(gpu, world, view)?;
    let before = rig.world.stats().chunks;
    let seconds = rig.time(Flight::new(view.camera(None)?))?;
    Ok(report(gpu, &rig.world, view.size, &seconds, rig.world.stats().chunks - before))
}

pub fn zooms(gpu: &Gpu, world: World, view: &ViewOptions) -> miette::Result<(Value, Vec<String>)> {
    let mut rig = Rig::new(gpu, world, view)?;
    let ((mut figures, heading), mut rows) = (heading(gpu, &rig.world, view.size), Vec::new());
    let mut lines = vec![heading, "   zoom  median ms  paint   cull   draw  instances".to_owned()];
    for zoom in ZOOMS {
        let mut camera = Camera::new(view.centre()?, zoom);
        rig.settle(&camera)?;
        let seconds = rig.time((0..FRAMES_AT_EACH_ZOOM).map(|_| {
            camera.pan(PIXELS_PER_FRAME);
            camera
        }))?;
        let times = FrameTimes::new(seconds);
        let stages = rig
            .offscreen
            .timed_frame(&rig.world, &camera, rig.seconds)?
            .map(|stages| stages.map(|seconds| seconds * 1e3));
        let instances = rig.offscreen.frame(&rig.world, &camera, rig.seconds)?.instances;
        let [paint, cull, draw] = stages.unwrap_or([f64::NAN; 3]);
        lines.push(format!(
            "{zoom:>7.3} {:>10.2} {paint:>6.2} {cull:>6.2} {draw:>6.2} {instances:>10}",
            times.median_ms
        ));
        rows.push(json!({"zoom": zoom, "times": times, "paint_ms": paint, "cull_ms": cull, "draw_ms": draw, "instances": instances}));
    }
    figures["zooms"] = rows.into();
    Ok((figures, lines))
}
