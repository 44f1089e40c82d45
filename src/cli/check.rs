//! `tileloom check`: what is wrong with a pack, and with the worlds that it makes.

use std::path::PathBuf;

use miette::miette;
use serde_json::json;
use tileloom::World;
use tileloom::check::Validator;

use super::options::WorldOptions;
use super::{diagnosis, output, values};

#[derive(clap::Args)]
pub struct Check {
    /// A built-in pack's name, a pack folder, a Tiled tileset or map, or an mxgmn tileset [default: the default pack]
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
    world: WorldOptions,
}

impl Check {
    pub fn run(self) -> miette::Result<()> {
        let mut world = self.world.on_any(self.world.builder(self.pack.as_deref())?.pool_chunks(1))?.build()?;
        self.rules.iter().chain(&self.sheet).try_for_each(|path| self.world.spare(&world, path))?;
        let rules = world.rules().clone();
        if let Some(path) = &self.rules {
            tileloom::export::write_rules(&rules, path)?;
        }
        tileloom::check::art(&world)?;
        let (mut text, mut figures, groups) = match &self.tile {
            Some(name) => diagnosis::of_tile(&rules, name)?,
            None => diagnosis::of_pack(&mut world)?,
        };
        if let Some(path) = &self.sheet {
            tileloom::export::write_contact_sheet(&world, &groups, path)?;
            text += &format!("\nwrote {}, with a band for each numbered line", path.display());
        }
        if self.world.file.is_some() {
            world.try_all_pins()?;
            let misfits: Vec<_> = world.misfits().iter().map(ToString::to_string).collect();
            text += &format!(
                "\n{} pins and {} dabs, of which {} do not fit",
                world.pins().count(),
                world.dabs().len(),
                misfits.len()
            );
            text.extend(misfits.iter().map(|misfit| format!("\n  {misfit}")));
            figures["misfits"] = misfits.into();
        }
        let mut faults = 0;
        if let Some(seeds) = self.seeds {
            figures["seeds"] = seeds.into();
            text += &format!("\n{seeds} worlds:");
            for (promise, tally) in self.validate(&mut world, seeds)?.tallies() {
                let [key, fault, unit] = promise.words();
                figures[key] = json!({"faults": tally.faults, "checked": tally.checked, "first": tally.first});
                text += &format!("\n  {} {fault}, in {} {unit}", tally.faults, tally.checked);
                text.extend(tally.first.iter().map(|first| format!("\n    the first is with {first}")));
                faults += tally.faults;
            }
        }
        output::result(if self.json { figures.to_string() } else { text })?;
        if faults > 0 { Err(miette!("the worlds of `{}` have {faults} faults", rules.id())) } else { Ok(()) }
    }

    fn validate(&self, world: &mut World, seeds: u32) -> miette::Result<Validator> {
        let (rules, first, mut progress) = (world.rules().clone(), world.seed().to_string(), output::progress());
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
            progress(f64::from(index + 1) / f64::from(seeds));
        }
        Ok(validator)
    }
}
