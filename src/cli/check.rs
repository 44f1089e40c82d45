//! `tileloom check`: what is wrong with a pack, and with the worlds that it makes.

use std::path::PathBuf;

use miette::miette;
use serde_json::json;
use tileloom::World;
use tileloom::check::Validator;

use super::options::{WorldOptions, WriteOptions};
use super::progress::{self, Progress};
use super::{diagnosis, output, values};

#[derive(clap::Args)]
pub struct Check {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    /// Validate this many worlds, counting up from --seed. Without --preset, they take the presets in turn
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seeds: Option<u32>,
    /// Write the allowed pairs of tiles
    #[arg(long, value_name = "OUT.json", value_parser = values::file(&["json"]))]
    rules: Option<PathBuf>,
    /// List what may stand beside this tile, in place of the pack's findings
    #[arg(long, value_name = "[LAYER/]NAME")]
    tile: Option<String>,
    /// Draw the tiles of each finding, or the neighbours of --tile
    #[arg(long, value_name = "OUT.png", value_parser = values::file(&["png"]))]
    sheet: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    writing: WriteOptions,
    #[command(flatten)]
    world: WorldOptions,
}

impl Check {
    pub fn run(self) -> miette::Result<()> {
        let solver = self.world.solver;
        let builder = self.world.builder(self.pack.as_deref())?.pool_chunks(1);
        let writes_files = self.rules.is_some() || self.sheet.is_some();
        let mut world = if writes_files { solver.build_for_export(builder)? } else { solver.build(builder)? };
        let rules = world.rules().clone();
        let exporter = self.writing.exporter();
        for path in self.rules.iter().chain(&self.sheet) {
            exporter.check_destination(&world, path)?;
        }
        progress::during("loading the art", |_| tileloom::check::art(&world))?;
        output::warn_of(exporter.refused_images(&world).iter().map(|image| {
            format!(
                "the image `{}` is outside the pack's folder, so no output holds it without --allow-read",
                image.display()
            )
        }));
        let (mut lines, mut figures, groups) = match &self.tile {
            Some(name) => diagnosis::of_tile(&rules, name)?,
            None => diagnosis::of_pack(&mut world, self.json)?,
        };
        if let Some(path) = &self.sheet {
            let write = |_: &_| exporter.write_contact_sheet(&world, &groups, path);
            let report = progress::during("drawing the sheet", write)?;
            if self.json {
                output::list_files(&report)
            } else {
                output::list_copied(&report)
            }
            lines.push(format!("wrote {}, with a band for each numbered line", path.display()));
        }
        // After the sheet, which can still be refused for the images that it would hold.
        if let Some(path) = &self.rules {
            output::list_files(&progress::during("writing the rules", |_| exporter.write_rules(&world, path))?);
        }
        if self.world.file.is_some() {
            progress::during("trying the pins", |_| world.try_all_pins())?;
            let misfits: Vec<_> = world.misfits().iter().map(ToString::to_string).collect();
            let (pins, dabs, routes) = (world.pins().count(), world.dabs().len(), world.routes().len());
            lines.push(format!("{pins} pins, {dabs} dabs and {routes} routes, of which {} do not fit", misfits.len()));
            lines.extend(misfits.iter().map(|misfit| format!("  {misfit}")));
            figures["misfits"] = misfits.into();
        }
        let mut faults = 0;
        if let Some(seeds) = self.seeds {
            figures["seeds"] = seeds.into();
            lines.push(format!("{seeds} worlds:"));
            for (promise, tally) in self.validate(&mut world, seeds)?.tallies() {
                let [key, fault, unit] = promise.words();
                figures[key] = json!({"faults": tally.faults, "checked": tally.checked, "first": tally.first});
                lines.push(format!("  {} {fault}, in {} {unit}", tally.faults, tally.checked));
                lines.extend(tally.first.iter().map(|first| format!("    the first is with {first}")));
                faults += tally.faults;
            }
        }
        output::json_or_text(self.json, figures, lines)?;
        if faults > 0 { Err(miette!("the worlds of `{}` have {faults} faults", rules.id())) } else { Ok(()) }
    }

    fn validate(&self, world: &mut World, seeds: u32) -> miette::Result<Validator> {
        let (rules, first) = (world.rules().clone(), world.seed().to_string());
        let task = Progress::start("validating worlds");
        let mut validator = Validator::new(&rules);
        // `plain` comes last, and counts only if it is the only one.
        let mut presets = rules.presets().take((rules.presets().len() - 1).max(1)).cycle();
        for index in 0..seeds {
            match first.parse::<u64>() {
                Ok(number) => world.set_seed(number.wrapping_add(index.into())),
                Err(_) if index > 0 => world.set_seed(format!("{first} {index}").as_str()),
                Err(_) => {}
            }
            presets.next().filter(|_| self.world.preset.is_none()).map_or(Ok(()), |preset| world.set_preset(preset))?;
            validator.validate(world)?;
            task.set(f64::from(index + 1) / f64::from(seeds));
        }
        Ok(validator)
    }
}
