//! Generates a region in strips, and keeps each layer's text in a temporary file. A map lists one layer after another,
//! and this spares both holding it and generating it again.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::Path;

use super::error::{Interruption, at_most};
use crate::art::Layout;
use crate::staging::folder_of;
use crate::{Grid, Map, Region, World};

const STRIP_CELLS: u32 = 1 << 22;
/// The map around staggered rows grows wider with each.
const MOST_STAGGERED_ROWS: u32 = 256;
/// A slip in a region's size should not fill a disk.
const MAX_CELLS: u64 = 1 << 32;

/// Calls `visit` with whole rows of a layout, from the top down, and a map that holds them.
pub(super) fn each_strip(
    world: &mut World,
    layout: Layout,
    mut progress: impl FnMut(f64),
    mut visit: impl FnMut(&Map, Range<u32>) -> io::Result<()>,
) -> Result<(), Interruption> {
    let width = layout.region.width();
    let height = layout.region.height();
    at_most("cells in a row", width.into(), STRIP_CELLS.into())
        .and(at_most("cells", u64::from(width) * u64::from(height), MAX_CELLS))
        .map_err(Interruption::by)?;
    let count = (STRIP_CELLS / width).min(if layout.shape.slant().is_some() { MOST_STAGGERED_ROWS } else { u32::MAX });
    for top in (0..height).step_by(count as usize) {
        let rows = top..(top + count).min(height);
        let done = |share: f64| progress((f64::from(top) + share * rows.len() as f64) / f64::from(height));
        let map =
            layout.around(rows.clone()).map_err(Into::into).and_then(|strip| world.generate_with_progress(strip, done));
        visit(&map.map_err(Interruption::by)?, rows)?;
    }
    Ok(())
}

/// A region along the grid's own axes, however those are drawn.
pub(super) fn unstaggered(region: Region) -> Layout {
    Layout { region, shape: Grid::square(1) }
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

    /// For items that need no separator.
    pub fn file(&mut self) -> &mut dyn Write {
        &mut self.file
    }

    pub fn copy_to(self, target: &mut dyn Write) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut file, target).map(drop)
    }
}
