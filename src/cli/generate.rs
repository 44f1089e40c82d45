//! `tileloom generate`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tileloom::export::{ExportError, Exporter, GlbOptions, JsonOptions, PngOptions, Report};
use tileloom::{CHUNK_SIDE, Cell, Chunk, Level, Region, World};

use super::options::{WorldOptions, WriteOptions};
use super::{output, progress, values};

/// The most places that a warning about fallback names.
const MOST_PLACES: usize = 12;

#[derive(clap::Args)]
pub struct Generate {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    /// The top left cell, then the width and height in cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::region)]
    region: [i64; 4],
    /// The file to write. Its extension picks the format: .json, .png, .tmx, .tmj, .csv or .glb. With -, JSON goes to stdout
    #[arg(short, long, value_name = "OUT", value_parser = values::file_or_dash(&["json", "png", "tmx", "tmj", "csv", "glb"]))]
    output: PathBuf,
    /// Make the region a finite level, with this terrain or tile all round its rim
    #[arg(long, value_name = "[LAYER/]NAME")]
    edge: Option<String>,
    /// Pixels to a cell, in a PNG or on the land of a .glb [default: the art's own, halved until a PNG fits in 4096; 16 in a .glb]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = clap::value_parser!(u32).range(1..=256))]
    scale: Option<u32>,
    /// Draw a PNG as Tiled draws the map: no shading, no jitter, and no sprites from outside the region
    #[arg(long)]
    flat: bool,
    /// Add to JSON the list of sprites to draw, from `tileloom atlas`. With --flat, they have no jitter
    #[arg(long)]
    draw: bool,
    /// Share tilesets with other Tiled maps: they are NAME_tiles and NAME_objects, and only the first map writes them
    #[arg(long, value_name = "NAME")]
    tilesets: Option<PathBuf>,
    /// Put the tilesets inside a Tiled map, as Phaser needs
    #[arg(long)]
    embed_tilesets: bool,
    #[command(flatten)]
    writing: WriteOptions,
    #[command(flatten)]
    world: WorldOptions,
}

impl Generate {
    pub fn run(self) -> miette::Result<()> {
        let [x, y, width, height] = self.region;
        let region = Region::new(x, y, width, height)?;
        let path = &self.output;
        let exporter = self.tilesets.iter().fold(self.writing.exporter(), Exporter::share_tilesets);
        let exporter = exporter.embed_tilesets(self.embed_tilesets);
        let extension = path.extension().unwrap_or("json".as_ref()).to_ascii_lowercase();
        if self.draw && extension != "json" {
            return Err(miette::miette!("only JSON has a draw list, so --draw needs -o NAME.json or -o -"));
        }
        if (self.tilesets.is_some() || self.embed_tilesets) && extension != "tmx" && extension != "tmj" {
            return Err(miette::miette!("--tilesets and --embed-tilesets need -o NAME.tmx or -o NAME.tmj"));
        }
        if self.flat && extension == "glb" {
            return Err(miette::miette!("--flat draws a picture as Tiled does, so it means nothing for a .glb"));
        }
        let mut json = JsonOptions::default();
        (json.draw, json.flat) = (self.draw, self.flat);
        let mut builder = self.world.builder(self.pack.as_deref())?.pool_chunks(1);
        if let Some(edge) = &self.edge {
            let is_staggered = matches!(extension.to_str(), Some("png" | "tmx" | "tmj"));
            builder = builder.level(Level::new(region, edge).staggered(is_staggered));
        }
        let mut world = self.world.solver.build_for_export(builder)?;
        let report = progress::during("generating", |task| {
            let progress = |share| task.set(share);
            match extension.to_str() {
                Some("png") => {
                    let mut options = PngOptions::default();
                    (options.scale, options.flat) = (self.scale, self.flat);
                    exporter.write_png(&mut world, region, path, options, progress)
                }
                Some("glb") => {
                    let mut options = GlbOptions::default();
                    options.scale = self.scale;
                    exporter.write_glb(&mut world, region, path, options, progress)
                }
                Some("tmx") => exporter.write_tmx(&mut world, region, path, progress),
                Some("tmj") => exporter.write_tmj(&mut world, region, path, progress),
                Some("csv") => exporter.write_csv(&mut world, region, path, progress),
                _ if path != Path::new("-") => exporter.write_json_with(&mut world, region, path, json, progress),
                _ => match exporter.stream_json(&mut world, region, &mut std::io::stdout().lock(), json, progress) {
                    Err(ExportError::Write { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => {
                        Ok(Report::default())
                    }
                    streamed => streamed.map(|()| Report::default()),
                },
            }
        })?;
        output::list_files(&report);
        if let Some([spawn, exit]) = world.spawn_and_exit() {
            output::note(format_args!("the spawn is at {spawn}, and the exit at {exit}"));
        }
        output::warn_of_misfits(&world);
        warn_of_fallback(&world, region);
        Ok(())
    }
}

fn warn_of_fallback(world: &World, region: Region) {
    let (fell, all) = (world.stats().fallback_blocks, world.stats().blocks);
    if fell == 0 {
        return;
    }
    // On slanted grids the cells of an export depend on its format, so nothing is left out.
    let is_square = world.rules().grid().topology() == "square";
    let cells_of = |chunk: Chunk| {
        let mut first = chunk.origin();
        let mut last = Cell::new(first.x + CHUNK_SIDE - 1, first.y + CHUNK_SIDE - 1);
        if is_square {
            first = Cell::new(first.x.max(region.first().x), first.y.max(region.first().y));
            last = Cell::new(last.x.min(region.last().x), last.y.min(region.last().y));
        }
        (first.x <= last.x && first.y <= last.y).then_some((first, last))
    };
    let mut places: Vec<_> = world.fallback_chunks().filter_map(cells_of).collect();
    places.sort_by_key(|(first, _)| (first.y, first.x));
    let named: Vec<_> = places.iter().take(MOST_PLACES).map(|(first, last)| format!("{first} to {last}")).collect();
    let place = match places.len() {
        0 => "all outside the region".to_owned(),
        1..=MOST_PLACES => format!("in the cells {}", named.join("; ")),
        _ => format!("in the cells {}; and more", named.join("; ")),
    };
    output::note(format_args!(
        "warning: {fell} of {all} blocks found no solution and kept the legal tiles that were there, {place}"
    ));
}
