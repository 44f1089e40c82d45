//! `tileloom bench --flight --view 3d`: the frames, the triangles and the memory of a flight, with no window.

use std::time::Instant;

use serde_json::{Value, json};
use tileloom::explore::{Flight3d, Pilot};
use tileloom::{Camera3d, Gpu, Offscreen, World};

use super::frames;
use super::options::ViewOptions;

/// The view distance is tried from these distances, in cells: from the ground, from a hill and from the sky.
const DISTANCES: [f64; 3] = [8.0, 80.0, 800.0];
/// The horizon is in view from here, or a longer view would add nothing.
const TILT: f64 = 80.0;
const VIEW_FACTOR: f64 = 10.0;

struct Rig {
    world: World,
    offscreen: Offscreen,
    pilot: Pilot,
}

impl Rig {
    /// Places the view where the options say, but for its distance and tilt.
    fn visit(&mut self, view: &ViewOptions, distance: f64, tilt: f64) -> miette::Result<Camera3d> {
        let mut perspective = view.perspective();
        perspective.distance = Some(distance);
        perspective.tilt = Some(tilt);
        let scene = self.offscreen.scene(&self.world)?.clone();
        self.pilot.look_at(&self.world, view.camera(None)?.centre());
        self.pilot.show_3d(&mut self.world, scene, perspective);
        self.pilot.settle(&mut self.world)?;
        Ok(self.camera())
    }

    fn camera(&self) -> Camera3d {
        *self.pilot.camera_3d().expect("a visit has put it in 3D")
    }

    /// Those of a frame that is drawn once all is streamed in.
    fn triangles(&mut self, camera: &Camera3d) -> miette::Result<u64> {
        Ok(self.offscreen.settled_frame_3d(&mut self.world, camera, 0.0)?.triangles.into())
    }
}

/// With a software driver, this includes the device's memory.
fn resident_mib() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |stats| stats.physical_mem as f64 / f64::from(1 << 20))
}

pub fn flight(gpu: &Gpu, world: World, view: &ViewOptions) -> miette::Result<(Value, Vec<String>)> {
    let pilot = Pilot::new(&world, view.camera(None)?, view.size);
    let mut rig = Rig { offscreen: Offscreen::new(gpu, &world, view.size)?, world, pilot };
    let [distance, tilt] = Flight3d::START;
    let camera = rig.visit(view, distance, tilt)?;
    // Drivers compile each pipeline at its first use.
    rig.triangles(&camera)?;

    let chunks_before = rig.world.stats().chunks;
    let mut flight = Flight3d::default();
    let mut seconds = Vec::<f64>::new();
    let mut triangles = Vec::new();
    let mut lap_mib = Vec::new();
    let mut start = Instant::now();
    while flight.advance(&mut rig.pilot, &mut rig.world) {
        rig.world.update()?;
        let camera = rig.camera();
        triangles.push(rig.offscreen.frame_3d(&rig.world, &camera, seconds.iter().sum())?.triangles);
        seconds.push(start.elapsed().as_secs_f64());
        if seconds.len().is_multiple_of(Flight3d::LAP_FRAMES) {
            lap_mib.push(resident_mib());
        }
        start = Instant::now();
    }
    let chunks = rig.world.stats().chunks - chunks_before;
    let (mut figures, mut lines) = frames::report(gpu, &rig.world, view.size, &seconds, chunks);

    triangles.sort_unstable();
    let [median, most] = [triangles[triangles.len() / 2], triangles[triangles.len() - 1]];
    figures["triangles"] = json!({"median": median, "most": most});
    lines.push(format!("triangles: median {median}, most {most}"));
    let [early, late] = [lap_mib[0], lap_mib[lap_mib.len() - 1]];
    figures["memory"] = json!({"early_mib": early, "late_mib": late, "ratio": late / early});
    lines
        .push(format!("memory: {early:.1} MiB after the first lap, {late:.1} after the second ({:.3}×)", late / early));

    let mut rows = Vec::new();
    for distance in DISTANCES {
        let mut camera = rig.visit(view, distance, TILT)?;
        let usual = rig.triangles(&camera)?;
        let cells = camera.view_distance;
        camera.view_distance *= VIEW_FACTOR;
        let far = rig.triangles(&camera)?;
        let ratio = far as f64 / usual as f64;
        rows.push(
            json!({"distance": distance, "view_distance": cells, "triangles": usual, "tenfold": far, "ratio": ratio}),
        );
        lines.push(format!(
            "from {distance} cells: {usual} triangles with a view distance of {cells}, {far} with ten times that ({ratio:.2}×)"
        ));
    }
    figures["view_distances"] = rows.into();
    Ok((figures, lines))
}
