//! `tileloom fly`, and a bare `tileloom`.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use tileloom::explore::Pilot;
use tileloom::export::{self, Exporter, PngOptions};
use tileloom::viewer::{self, Notice, SavePlace, ViewerError};
use tileloom::{Offscreen, Pack, Region, World};

use super::options::{ReadOptions, ViewOptions, WorldOptions, WriteOptions, compile};
use super::progress::{self, Progress};
use super::{output, signals, solver, values};

#[derive(clap::Args)]
pub struct Fly {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    view: ViewOptions,
    /// Write the view, fully streamed in and without the HUD, and open no window
    #[arg(long, value_name = "OUT.png", value_parser = values::file(&["png"]))]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    writing: WriteOptions,
}

impl Fly {
    pub fn run(self) -> miette::Result<()> {
        let Some(path) = self.screenshot else {
            return Ok(window(self.pack.as_deref(), &self.world, &self.view, self.writing.exporter())??);
        };
        let file = self.world.open_file(self.world.file.as_deref(), true)?;
        let camera = self.view.camera(file.as_ref())?;
        let builder = self.world.builder_from(self.pack.as_deref(), file.as_ref())?;
        let gpu = solver::open_gpu()?;
        let mut world = self.world.solver.build_on(Some(&gpu), builder)?;
        let pixels = progress::during("drawing the view", |_| {
            let mut offscreen = Offscreen::new(&gpu, &world, self.view.size)?;
            let mut pilot = Pilot::new(&world, camera, self.view.size);
            if self.view.perspective().is_3d_for(world.rules()) {
                let scene = offscreen.scene(&world)?.clone();
                pilot.show_3d(&mut world, scene, self.view.perspective());
                pilot.settle(&mut world)?;
            }
            match pilot.camera_3d() {
                Some(camera) => offscreen.settled_frame_3d(&mut world, camera, 0.0)?,
                None => offscreen.settled_frame(&mut world, &camera, 0.0)?,
            };
            offscreen.pixels()
        })?;
        output::warn_of_misfits(&world);
        // A signal now lets the file be finished, and leaves no temporary one.
        signals::raise_on_any_unless_ignored(&Arc::default());
        let write = |_: &_| self.writing.exporter().write_screenshot(&world, &path, self.view.size, &pixels);
        output::list_files(&progress::during("writing the picture", write)?);
        Ok(())
    }
}

/// The outer error is from before the window.
fn window(
    pack: Option<&Path>,
    world: &WorldOptions,
    view: &ViewOptions,
    exporter: Exporter,
) -> miette::Result<Result<(), ViewerError>> {
    let (started, file) = (Instant::now(), world.open_file(world.file.as_deref(), false)?);
    let mut options = viewer::Options::new(view.camera(file.as_ref())?, view.size);
    // The pack is loaded before the window opens. Each later call is a reload, which takes over the choices and edits.
    let mut first = Some(world.builder_from(pack, file.as_ref())?);
    options.save_place = match (&file, &world.file) {
        (Some(file), _) => SavePlace::Open(Box::new(file.clone())),
        (None, Some(path)) => SavePlace::New(path.clone()),
        (None, None) => SavePlace::Unnamed,
    };
    options.scales_zoom = view.has_default_zoom(file.as_ref());
    options.perspective = view.perspective();
    options.exporter = exporter;
    let quit = options.quit.clone();
    let task = Cell::new(Some(Progress::start("opening the window")));
    let build = |gpu: &_, dropped: Option<&Path>| {
        task.set(None);
        if let Some(path) = dropped {
            let pack = progress::during("reading the pack", |_| Pack::open(path))?;
            return world.solver.build_on(Some(gpu), World::builder(compile(&pack)?));
        }
        let Some(builder) = first.take() else {
            return world.solver.build_on(Some(gpu), World::builder(world.rules(pack, file.as_ref())?));
        };
        let built = world.solver.build_on(Some(gpu), builder)?;
        // Until now there was nothing to save.
        signals::raise_on_any(&quit);
        task.set(Some(Progress::start("drawing the first frame")));
        Ok(built)
    };
    let notify = |notice| {
        task.set(None);
        match notice {
            Notice::Opened => output::note(format_args!("first frame after {:.2} s", started.elapsed().as_secs_f64())),
            // The HUD has shown it too, so a closed stdout loses nothing.
            Notice::Message(message) => drop(output::result(message)),
            _ => {}
        }
    };
    Ok(viewer::run_with_drops(options, build, notify))
}

/// Opens the viewer or, if there is no display or no adapter, writes the view to a new PNG.
pub fn window_or_picture(options: &WorldOptions, view: &ViewOptions, reading: &ReadOptions) -> miette::Result<()> {
    let why = match window(None, options, view, reading.exporter())? {
        Err(why @ (ViewerError::NoDisplay(_) | ViewerError::NoAdapter(_))) => why,
        ended => return Ok(ended?),
    };
    let file = options.open_file(options.file.as_deref(), true)?;
    let camera = view.camera(file.as_ref())?;
    let mut world = options.solver.build_for_export(options.builder_from(None, file.as_ref())?)?;
    let mut picture = PngOptions::default();
    let scale = *picture.scale.insert((camera.zoom().round() as u32).max(1));
    let region = Region::around(camera.centre_cell(), view.size.map(|pixels| pixels / scale / 2));
    let mut write = |folder: PathBuf| {
        let (path, task) = (export::unused_picture_path(&folder), Progress::start("generating"));
        let report = reading.exporter().write_png(&mut world, region, &path, picture, |share| task.set(share));
        report.map(|report| (path, report))
    };
    let (path, report) = write(std::env::current_dir().unwrap_or_default()).or_else(|_| write(std::env::temp_dir()))?;
    output::note(format_args!("no window was opened, because {why}"));
    output::list_copied(&report);
    output::result(format_args!("wrote a picture of the world to {}", path.display()))
}
