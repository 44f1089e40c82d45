//! `tileloom packs`.

use serde_json::json;
use tileloom::{Knob, Pack, Rules};

use super::{output, progress};

#[derive(clap::Args)]
pub struct Packs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Packs {
    pub fn run(self) -> miette::Result<()> {
        let packs = Pack::builtin_names().into_iter().map(|name| Pack::builtin(name)?.compile());
        let packs = progress::during("compiling the packs", |_| packs.collect::<Result<Vec<_>, _>>())?;
        if self.json {
            return output::result(serde_json::Value::from_iter(packs.iter().map(entry)));
        }
        output::results(packs.iter().flat_map(describe))
    }
}

fn entry(rules: &Rules) -> serde_json::Value {
    let knob = |knob: &Knob| json!({"name": knob.name(), "min": knob.range().start(), "max": knob.range().end(), "default": knob.default_value()});
    json!({
        "name": rules.id(),
        "topology": rules.grid().topology(),
        "presets": Vec::from_iter(rules.presets()),
        "themes": Vec::from_iter(rules.themes()),
        "knobs": Vec::from_iter(rules.knobs().iter().map(knob)),
    })
}

fn describe(rules: &Rules) -> Vec<String> {
    let default = if rules.id() == Pack::DEFAULT { ", default" } else { "" };
    let knob = |knob: &Knob| {
        format!("{}={} ({} to {})", knob.name(), knob.default_value(), knob.range().start(), knob.range().end())
    };
    let lists: [(_, Vec<_>); 3] = [
        ("presets", rules.presets().map(str::to_owned).collect()),
        ("themes", rules.themes().map(str::to_owned).collect()),
        ("knobs", rules.knobs().iter().map(knob).collect()),
    ];
    let lines = lists
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(kind, names)| format!("  {kind}: {}", names.join(", ")));
    let heading = format!("{} ({}{default}): {}", rules.id(), rules.grid().topology(), rules.description());
    std::iter::once(heading).chain(lines).collect()
}
