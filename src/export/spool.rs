//! Generates a region in strips, and keeps each layer's text in a temporary file. A map lists one layer after another,
//! and this spares both holding it and generating it again.

use std::io::{self, BufReader, Seek, Write};
use std::ops::Range;
use std::path::Path;

use super::error::{Interruption, at_most};
use crate::art::Layout;
use crate::{Grid, Map, Region, World};

const STRIP_CELLS: u32 = 1 << 22;
/// The map around staggered rows grows wider with each.
const MOST_STAGGERED_ROWS: u32 = 256;
/// A slip in a region's size should not fill a disk.
const MAX_CELLS: u64 = 1 << 32;
/// Enough to make system calls rare, and little enough to stay in a core's cache.
const BUFFER_BYTES: usize = 1 << 17;
/// Room for any number, and for most names.
const HEAD_BYTES: usize = 32;

/// Calls `visit` with whole rows of a layout, from the top down, and a map that holds them.
pub(super) fn each_strip(
    world: &mut World,
    layout: Layout,
    mut progress: impl FnMut(f64),
    mut visit: impl FnMut(Map, Range<u32>) -> io::Result<()>,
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
        visit(map.map_err(Interruption::by)?, rows)?;
    }
    Ok(())
}

/// A region along the grid's own axes, however those are drawn.
pub(super) fn unstaggered(region: Region) -> Layout {
    Layout { region, shape: Grid::square(1) }
}

/// An item of a row with the comma after it, spelt once for all the cells that have it.
pub(super) struct Word {
    text: Box<[u8]>,
    /// The start of `text`, padded. To copy a fixed length takes no call, and the next word overwrites the padding.
    head: [u8; HEAD_BYTES],
}

impl Word {
    pub fn new(item: impl std::fmt::Display) -> Self {
        let text = format!("{item},").into_bytes();
        Self { head: std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)), text: text.into() }
    }
}

/// A list of items that is kept on disk.
pub(super) struct Spool {
    file: tempfile::SpooledTempFile,
    buffer: Vec<u8>,
    /// How much of `buffer` is waiting to be written.
    filled: usize,
    is_empty: bool,
}

impl Spool {
    /// It lies in the export's folder, since the system's temporary one is often in memory. It has no name, so nothing
    /// is left behind. Without a folder it stays in memory.
    pub fn within(folder: Option<&Path>) -> Self {
        let file = match folder {
            Some(folder) => tempfile::spooled_tempfile_in(0, folder),
            None => tempfile::spooled_tempfile(usize::MAX),
        };
        Self { file, buffer: vec![0; BUFFER_BYTES], filled: 0, is_empty: true }
    }

    /// Starts an item, with `separator` unless it is the first.
    pub fn start_item(&mut self, separator: &str) -> io::Result<()> {
        if std::mem::take(&mut self.is_empty) { Ok(()) } else { self.push(separator.as_bytes()) }
    }

    /// Adds text, which stays in the buffer until more follows.
    pub fn push(&mut self, text: &[u8]) -> io::Result<()> {
        if self.filled + text.len() > self.buffer.len() {
            self.flush()?;
            self.buffer.resize(text.len().max(BUFFER_BYTES), 0);
        }
        self.buffer[self.filled..][..text.len()].copy_from_slice(text);
        self.filled += text.len();
        Ok(())
    }

    /// Adds one or more words, with commas between them.
    pub fn push_words<'a>(&mut self, mut words: impl Iterator<Item = &'a Word>) -> io::Result<()> {
        while let Some(word) = self.push_heads(&mut words) {
            self.push(&word.text)?;
        }
        // The last word needs no comma.
        self.filled -= 1;
        Ok(())
    }

    /// Adds words up to one that is too long for its head or for the buffer, and returns that.
    fn push_heads<'a>(&mut self, words: impl Iterator<Item = &'a Word>) -> Option<&'a Word> {
        let buffer = self.buffer.as_mut_slice();
        let mut filled = self.filled;
        let mut left_over = None;
        for word in words {
            let Some(room) = buffer[filled..].first_chunk_mut().filter(|_| word.text.len() <= HEAD_BYTES) else {
                left_over = Some(word);
                break;
            };
            *room = word.head;
            filled += word.text.len();
        }
        self.filled = filled;
        left_over
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.write_all(&self.buffer[..std::mem::take(&mut self.filled)])
    }

    pub fn copy_to(mut self, target: &mut dyn Write) -> io::Result<()> {
        self.flush()?;
        self.file.rewind()?;
        io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, self.file), target).map(drop)
    }
}
