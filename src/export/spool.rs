//! Streaming: a region in, strips of it out, with a temporary file for each layer's text.
//! A map lists one layer after another, and this spares both holding it and generating it again.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use super::{Interruption, at_most, folder_of};
use crate::{Map, Region, World};

const STRIP_CELLS: u32 = 1 << 22;
/// A slip in a region's size should not fill a disk.
const MAX_CELLS: u64 = 1 << 32;

/// Calls `visit` with whole rows of the region, from the top down.
pub(super) fn each_strip(
    world: &mut World,
    region: Region,
    mut progress: impl FnMut(f64),
    mut visit: impl FnMut(&Map) -> io::Result<()>,
) -> Result<(), Interruption> {
    let [width, height] = [region.width(), region.height()].map(u64::from);
    at_most("cells in a row", width, STRIP_CELLS.into())
        .and(at_most("cells", width * height, MAX_CELLS))
        .map_err(Interruption::by)?;
    let rows = STRIP_CELLS / region.width();
    for top in (0..region.height()).step_by(rows as usize) {
        let strip = region.rows(top, rows);
        let done =
            |share: f64| progress((f64::from(top) + share * f64::from(strip.height())) / f64::from(region.height()));
        visit(&world.generate_with_progress(strip, done).map_err(Interruption::by)?)?;
    }
    Ok(())
}

/// A list of items that is kept on disk.
pub(super) struct Spool {
    file: BufWriter<File>,
    is_empty: bool,
}

impl Spool {
    /// It lies beside `path`, since the system's temporary folder is often in memory. It has no name, so nothing is left behind.
    pub fn beside(path: &Path) -> io::Result<Self> {
        Ok(Self { file: BufWriter::new(tempfile::tempfile_in(folder_of(path))?), is_empty: true })
    }

    /// Adds an item, after `separator` unless it is the first.
    pub fn push(&mut self, separator: &str, item: impl std::fmt::Display) -> io::Result<()> {
        let separator = if std::mem::take(&mut self.is_empty) { "" } else { separator };
        write!(self.file, "{separator}{item}")
    }

    pub fn copy_to(self, target: &mut dyn Write) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, target).map(drop)
    }
}
