//! `tileloom packs`.

use serde_json::json;
use tileloom::{Knob, Pack, Rules};

use super::output;

#[derive(clap::Args)]
pub struct Packs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Packs {
    pub fn run(self) -> miette::Result<()> {
        let packs = Pack::builtin_names()
            .into_iter()
            .map(|name| Pack::builtin(name)?.compile())
            .collect::<Result<Vec<_>, _>>()?;
        if self.json {
            return output::result(serde_json::Value::from_iter(packs.iter().map(entry)));
        }
        packs.iter().try_for_each(|rules| output::result(describe(rules)))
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

fn describe(rules: &Rules) -> String {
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
        .map(|(kind, names)| format!("\n  {kind}: {}", names.join(", ")));
    format!(
        "{} ({}{default}): {}{}",
        rules.id(),
        rules.grid().topology(),
        rules.description(),
        lines.collect::<String>()
    )
}
