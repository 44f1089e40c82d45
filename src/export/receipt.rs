//! The receipt: a hidden file that lists what an export wrote beside its main file, each with a hash.
//!
//! It cannot be part of the main file, since a CSV export has none, and a map may be edited or deleted.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::Files;
use crate::staging::folder_of;

const ENDING: &str = ".tileloom.json";
const ABOUT: &str = "What tileloom wrote beside an export. The next export may replace those files that are unchanged.";
const READ_BYTES: usize = 1 << 17;

#[derive(Default, Deserialize, Serialize)]
pub(super) struct Receipt {
    about: String,
    /// Hashes by suffix, as [`companion`] takes it.
    pub files: BTreeMap<String, String>,
}

/// The file with a suffix beside a main file, as in `map_tiles.png` for `map.tmx` and `tiles.png`.
pub(super) fn companion(main: &Path, suffix: &str) -> PathBuf {
    let mut name = main.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{suffix}"));
    main.with_file_name(name)
}

impl Receipt {
    /// `.map.tmx.tileloom.json` for `map.tmx`.
    pub fn path(main: &Path) -> PathBuf {
        let mut name = std::ffi::OsString::from(".");
        name.push(main.file_name().unwrap_or_default());
        name.push(ENDING);
        main.with_file_name(name)
    }

    /// `None` if there is none that can be read.
    pub fn read(main: &Path) -> Option<Self> {
        let path = Some(Self::path(main)).filter(|path| path.is_file())?;
        serde_json::from_slice(&Files::disk().read(&path).ok()?).ok()
    }

    pub fn write(mut self, file: &mut dyn Write) -> io::Result<()> {
        self.about = ABOUT.to_owned();
        serde_json::to_writer_pretty(&mut *file, &self)?;
        writeln!(file)
    }
}

/// Each export whose receipt lists `file`: its main file, and the hash of what it wrote there.
pub(super) fn owners(file: &Path) -> Vec<(PathBuf, String)> {
    let Ok(real) = file.canonicalize() else { return Vec::new() };
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let as_owner = |entry: std::fs::DirEntry| {
        let main = file.with_file_name(entry.file_name().to_str()?.strip_prefix('.')?.strip_suffix(ENDING)?);
        // A folder may hold thousands of receipts.
        if !name.starts_with(&main.file_stem()?.to_str()?.to_lowercase()) {
            return None;
        }
        let is_file = |suffix: &str| companion(&main, suffix).canonicalize().is_ok_and(|own| own == real);
        let (_, hash) = Receipt::read(&main)?.files.into_iter().find(|(suffix, _)| is_file(suffix))?;
        Some((main, hash))
    };
    std::fs::read_dir(folder_of(file)).into_iter().flatten().flatten().filter_map(as_owner).collect()
}

pub(super) fn hash_of(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(READ_BYTES, File::open(path)?);
    let mut hasher = twox_hash::XxHash64::default();
    while let length @ 1.. = file.fill_buf()?.len() {
        hasher.write(file.buffer());
        file.consume(length);
    }
    Ok(format!("{:016x}", hasher.finish()))
}
