//! Makes a dropped world file independent of the folder that it lay in.

use tileloom::WorldFile;
use toml_edit::{DocumentMut, Item};

use crate::dropped::{Dropped, ROOT, Refusal, folder_of};
use crate::fault::{Fault, Result};
use crate::recipe::NamedFile;

pub struct Saved {
    document: DocumentMut,
}

impl Saved {
    /// The path of its pack is changed to where the library sees that among the dropped files.
    pub fn parse(entry: &str, bytes: &[u8]) -> Result<Self> {
        let file = WorldFile::parse(bytes).map_err(|error| Fault(error.to_string().replace("<text>", entry)))?;
        let mut document: DocumentMut = String::from_utf8_lossy(bytes).parse().map_err(Fault::new)?;
        if let Some(path) = file.pack_path() {
            document["pack"]["path"] = format!("{ROOT}{}{}", folder_of(entry), path.display()).into();
        }
        // A bundle has only the pack's own themes, and a theme changes no tile.
        document.remove("theme_folder");
        Ok(Self { document })
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// The id of its pack, if that is built in.
    pub fn built_in_pack(&self) -> Option<&str> {
        let pack = self.document.get("pack")?;
        pack.get("id").and_then(Item::as_str).filter(|_| pack.get("path").is_none())
    }

    /// Its height map, which it then names with no folder.
    pub fn take_heightmap(&mut self, dropped: &Dropped) -> std::result::Result<Option<NamedFile>, Refusal> {
        let Some(named) = self.document.get("heightmap").and_then(|map| map.get("image")?.as_str()) else {
            return Ok(None);
        };
        let (_, bytes) = dropped.namesake(named).ok_or_else(|| Refusal {
            message: format!("cannot find the height map `{named}`"),
            missing: vec![named.to_owned()],
        })?;
        let path = named.rsplit(['/', '\\']).next().unwrap_or(named).to_owned();
        self.document["heightmap"]["image"] = path.as_str().into();
        Ok(Some(NamedFile { path, bytes: bytes.to_vec() }))
    }
}
