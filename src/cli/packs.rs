//! `tileloom packs`.

use serde_json::json;
use tileloom::{Pack, Rules};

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
        let presets = |rules: &Rules| rules.presets().map(str::to_owned).collect::<Vec<_>>();
        if self.json {
            let entry = |rules: &Rules| json!({"name": rules.id(), "topology": rules.topology(), "presets": presets(rules), "themes": []});
            return output::result(serde_json::Value::from_iter(packs.iter().map(entry)));
        }
        packs.iter().try_for_each(|rules| {
            let default = if rules.id() == Pack::DEFAULT { ", default" } else { "" };
            output::result(format_args!(
                "{} ({}{default}): {}\n  presets: {}",
                rules.id(),
                rules.topology(),
                rules.description(),
                presets(rules).join(", ")
            ))
        })
    }
}
