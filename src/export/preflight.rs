//! Tells beforehand whether a file would be refused, for a command that makes several exports.

use std::path::Path;

use super::output::Output;
use super::{ExportError, Exporter};
use crate::World;

impl Exporter {
    /// Fails if an export of this world could not put its main file at `path`. It leaves every file as it was.
    #[doc(hidden)]
    pub fn check_destination(&self, world: &World, path: &Path) -> Result<(), ExportError> {
        let mut output = Output::of_tiles(self, world, path);
        let claim = output.claim_main()?;
        // Only making a file shows whether its folder takes one. It is never committed, so it is removed again.
        output.stage(claim, |_| Ok(()))
    }
}
