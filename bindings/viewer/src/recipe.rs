//! Describes a world as plain data, so that the page and its worker build the same one.

use serde::{Deserialize, Serialize};
use tileloom::{Files, Pack, SaveError, Viewpoint, World, WorldBuilder, WorldFile};
use tsify::Tsify;

use crate::fault::{Fault, Result};

/// A file in memory.
#[derive(Clone, Serialize, Deserialize, Tsify)]
pub struct NamedFile {
    pub path: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    pub bytes: Vec<u8>,
}

/// All that a world is built from. The choices override those of the world file, as options do on the command line.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Recipe {
    /// The bundle, and then any height map that the world file names.
    pub files: Vec<NamedFile>,
    /// A world file names such a pack by its id, and any other by its bundle's path.
    pub is_built_in: bool,
    /// The text of a world file.
    pub world: Option<String>,
    pub seed: Option<String>,
    pub preset: Option<String>,
    pub theme: Option<String>,
    pub knobs: Vec<(String, f64)>,
}

pub struct Prepared {
    pub builder: WorldBuilder,
    /// Where the world file's camera was.
    pub view: Option<Viewpoint>,
    pub warning: Option<String>,
}

impl Recipe {
    pub fn prepare(&self) -> Result<Prepared> {
        let files = Files::in_memory(self.files.iter().map(|file| (&*file.path, &*file.bytes)));
        let bundle = self.files.first().ok_or_else(|| Fault::new("there is no bundle to open"))?;
        let pack =
            if self.is_built_in { Pack::from_bundle(&*bundle.bytes) } else { Pack::open_from(&files, &bundle.path) };
        let rules = pack?.compile()?;
        let (mut view, mut warning) = (None, None);
        let mut builder = match &self.world {
            None => World::builder(rules),
            Some(text) => {
                let file = WorldFile::parse(text)?.reading_from(&files);
                view = file.view();
                match file.builder(rules.clone()) {
                    // Nothing here can replace the file, so there is no harm in showing what its edits give now.
                    Err(SaveError::Mismatch { cause, .. }) => {
                        warning = Some(format!("this is not quite the world that was saved: {cause}"));
                        file.accepting_changes().builder(rules)?
                    }
                    builder => builder?,
                }
            }
        };
        if let Some(seed) = &self.seed {
            builder = builder.seed(seed.as_str());
        }
        if let Some(preset) = &self.preset {
            builder = builder.preset(preset);
        }
        if let Some(theme) = &self.theme {
            builder = builder.theme_from(&no_files(), theme);
        }
        for (name, value) in &self.knobs {
            builder = builder.knob(name, *value);
        }
        Ok(Prepared { builder, view, warning })
    }
}

/// With these, a theme can only be one of the pack's.
pub fn no_files() -> Files {
    Files::in_memory(Vec::<(String, Vec<u8>)>::new())
}
