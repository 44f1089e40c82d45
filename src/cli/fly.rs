//! `tileloom fly`, and a bare `tileloom`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use tileloom::export::{self, PngOptions};
use tileloom::viewer::{self, Notice, ViewerError};
use tileloom::{Gpu, Offscreen, Region, WorldBuilder};

use super::options::{ViewOptions, WorldOptions};
use super::{output, values};

#[derive(clap::Args)]
pub struct Fly {
    /// A built-in pack's name, a pack folder, a Tiled tileset or map, or an mxgmn tileset [default: the default pack]
    pack: Option<PathBuf>,
    #[command(flatten)]
    world: WorldOptions,
    #[command(flatten)]
    view: ViewOptions,
    /// Write the view, fully streamed in and without the HUD, and open no window
    #[arg(long, value_name = "OUT.png", value_parser = values::file(&["png"]))]
    screenshot: Option<PathBuf>,
}

impl Fly {
    pub fn run(self) -> miette::Result<()> {
        let started = Instant::now();
        let (camera, builder) = (self.view.camera()?, self.world.builder(self.pack.as_deref())?);
        let Some(path) = self.screenshot else {
            return Ok(window(builder, self.pack.as_deref(), &self.world, camera, self.view.size, started)?);
        };
        let gpu = Gpu::request()?;
        let mut world = self.world.on(&gpu, builder).build()?;
        let mut offscreen = Offscreen::new(&gpu, &world, self.view.size)?;
        offscreen.settled_frame(&mut world, &camera, 0.0)?;
        Ok(export::write_image(&path, self.view.size, &offscreen.pixels()?)?)
    }
}

fn window(
    builder: WorldBuilder,
    pack: Option<&Path>,
    options: &WorldOptions,
    camera: tileloom::Camera,
    size: [u32; 2],
    started: Instant,
) -> Result<(), ViewerError> {
    // The pack was loaded before the window opened. Each later call is a reload.
    let mut first = Some(builder);
    viewer::run(
        camera,
        size,
        |gpu| options.on(gpu, first.take().map_or_else(|| options.builder(pack), Ok)?).build(),
        |notice| match notice {
            Notice::Opened => output::note(format_args!("first frame after {:.2} s", started.elapsed().as_secs_f64())),
            // The HUD has shown it too, so a closed stdout loses nothing.
            Notice::Message(message) => drop(output::result(message)),
            _ => {}
        },
    )
}

/// Opens the viewer or, if there is no display or no adapter, writes the view to a new PNG.
pub fn window_or_picture(options: &WorldOptions, view: &ViewOptions) -> miette::Result<()> {
    let (started, camera) = (Instant::now(), view.camera()?);
    let why = match window(options.builder(None)?, None, options, camera, view.size, started) {
        Err(why @ (ViewerError::NoDisplay(_) | ViewerError::NoAdapter(_))) => why,
        ended => return Ok(ended?),
    };
    let mut world = options.on_any(options.builder(None)?)?.build()?;
    let mut picture = PngOptions::default();
    let scale = *picture.scale.insert((camera.zoom().round() as u32).max(1));
    let region = Region::around(view.centre()?, view.size.map(|pixels| pixels / scale / 2));
    let mut write = |folder: PathBuf| {
        let path = export::unused_picture_path(&folder);
        export::write_png(&mut world, region, &path, picture, output::progress()).map(|()| path)
    };
    let path = write(std::env::current_dir().unwrap_or_default()).or_else(|_| write(std::env::temp_dir()))?;
    output::note(format_args!("no window was opened, because {why}"));
    output::result(format_args!("wrote a picture of the world to {}", path.display()))
}
