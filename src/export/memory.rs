//! Keeps the files of an export in memory.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{ExportError, Exporter, Report};

/// Each file's name and bytes.
type Named = Vec<(String, Vec<u8>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Memory(Arc<Mutex<Named>>);

impl Memory {
    pub fn push(&self, path: &Path, bytes: Vec<u8>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((file_name(path), bytes));
    }
}

/// All files in memory lie side by side.
pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Exporter {
    /// The files that `export` writes with the exporter that it is given.
    pub(super) fn in_memory(
        &self,
        export: impl FnOnce(&Self) -> Result<Report, ExportError>,
    ) -> Result<Named, ExportError> {
        let memory = Memory::default();
        export(&Self { memory: Some(memory.clone()), ..self.clone() })?;
        Ok(std::mem::take(&mut memory.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
