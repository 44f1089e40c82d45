//! `tileloom fly`, and a bare `tileloom`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use tileloom::export::{self, PngOptions};
use tileloom::viewer::{self, Notice, SavePlace, ViewerError};
use tileloom::{Gpu, Offscreen, Region, World};

use super::options::{ViewOptions, WorldOptions};
use super::{output, signals, values};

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
        let Some(path) = self.screenshot else { return Ok(window(self.pack.as_deref(), &self.world, &self.view)??) };
        let file = self.world.open_file(self.world.file.as_deref(), true)?;
        let (camera, builder) =
            (self.view.camera(file.as_ref())?, self.world.builder_from(self.pack.as_deref(), file.as_ref())?);
        let gpu = Gpu::request()?;
        let mut world = self.world.on(&gpu, builder).build()?;
        self.world.spare(&world, &path)?;
        let mut offscreen = Offscreen::new(&gpu, &world, self.view.size)?;
        offscreen.settled_frame(&mut world, &camera, 0.0)?;
        output::warn_of_misfits(&world);
        Ok(export::write_image(&path, self.view.size, &offscreen.pixels()?)?)
    }
}

/// The outer error is from before the window.
fn window(pack: Option<&Path>, world: &WorldOptions, view: &ViewOptions) -> miette::Result<Result<(), ViewerError>> {
    let (started, file) = (Instant::now(), world.open_file(world.file.as_deref(), false)?);
    let mut options = viewer::Options::new(view.camera(file.as_ref())?, view.size);
    // The pack is loaded before the window opens. Each later call is a reload, which takes over the choices and edits.
    let mut first = Some(world.builder_from(pack, file.as_ref())?);
    options.save_place = match (&file, &world.file) {
        (Some(file), _) => SavePlace::Open(Box::new(file.clone())),
        (None, Some(path)) => SavePlace::New(path.clone()),
        (None, None) => SavePlace::Unnamed,
    };
    options.quit = signals::or_hangup(signals::interruption());
    let reload = || world.rules(pack, file.as_ref()).map(World::builder);
    Ok(viewer::run(
        options,
        |gpu| world.on(gpu, first.take().map_or_else(reload, Ok)?).build(),
        |notice| match notice {
            Notice::Opened => output::note(format_args!("first frame after {:.2} s", started.elapsed().as_secs_f64())),
            // The HUD has shown it too, so a closed stdout loses nothing.
            Notice::Message(message) => drop(output::result(message)),
            _ => {}
        },
    ))
}

/// Opens the viewer or, if there is no display or no adapter, writes the view to a new PNG.
pub fn window_or_picture(options: &WorldOptions, view: &ViewOptions) -> miette::Result<()> {
    let why = match window(None, options, view)? {
        Err(why @ (ViewerError::NoDisplay(_) | ViewerError::NoAdapter(_))) => why,
        ended => return Ok(ended?),
    };
    let file = options.open_file(options.file.as_deref(), true)?;
    let (camera, mut world) =
        (view.camera(file.as_ref())?, options.on_any(options.builder_from(None, file.as_ref())?)?.build()?);
    let mut picture = PngOptions::default();
    let scale = *picture.scale.insert((camera.zoom().round() as u32).max(1));
    let region = Region::around(camera.centre_cell(), view.size.map(|pixels| pixels / scale / 2));
    let mut write = |folder: PathBuf| {
        let path = export::unused_picture_path(&folder);
        export::write_png(&mut world, region, &path, picture, output::progress()).map(|()| path)
    };
    let path = write(std::env::current_dir().unwrap_or_default()).or_else(|_| write(std::env::temp_dir()))?;
    output::note(format_args!("no window was opened, because {why}"));
    output::result(format_args!("wrote a picture of the world to {}", path.display()))
}
