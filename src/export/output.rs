//! The files of one export. Each is claimed before any is written, and all take their places together.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::Interruption;
use super::receipt::{self, Receipt, companion, hash_of};
use super::{ExportError, Exporter, Report, sources};
use crate::staging::{self, Staged, folder_of, link_target};
use crate::{World, WorldError};

/// A place that an export may write to.
pub(super) struct Claim {
    pub path: PathBuf,
    /// `None` for the main file.
    suffix: Option<String>,
}

pub(super) struct Output {
    /// The path that the export was given or, if that is a link, its target. Other files lie beside this.
    pub main: PathBuf,
    force: bool,
    inputs: Vec<PathBuf>,
    /// For the report.
    pub copied: Vec<PathBuf>,
    staged: Vec<(Claim, Staged)>,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |cause| ExportError::Write { path: path.to_owned(), cause }
}

impl Output {
    pub fn new(exporter: &Exporter, inputs: Vec<PathBuf>, path: &Path) -> Self {
        Self { main: link_target(path), force: exporter.force, inputs, copied: Vec::new(), staged: Vec::new() }
    }

    /// For an export that holds none of a world's art.
    pub fn of_tiles(exporter: &Exporter, world: &World, path: &Path) -> Self {
        Self::new(exporter, sources::of_world(world), path)
    }

    /// For one that holds the art of its theme.
    pub fn of_art(exporter: &Exporter, world: &World, path: &Path) -> Result<Self, ExportError> {
        Ok(Self { copied: exporter.permit_art(world)?, ..Self::of_tiles(exporter, world, path) })
    }

    pub fn claim_main(&self) -> Result<Claim, ExportError> {
        let claim = Claim { path: self.main.clone(), suffix: None };
        self.check(&claim).map(|()| claim)
    }

    /// Claims the [`companion`] with this suffix.
    pub fn claim_beside(&self, suffix: String) -> Result<Claim, ExportError> {
        let claim = Claim { path: companion(&self.main, &suffix), suffix: Some(suffix) };
        self.check(&claim)?;
        self.check_receipt().map(|()| claim)
    }

    /// The `usual` suffix unless another export has that file, as `map.tmx` may have the image that `map.tmj` wants.
    /// An export that has once taken the `spare` keeps it.
    pub fn choose_suffix(&self, usual: String, spare: String) -> String {
        let has = |suffix| Receipt::read(&self.main).is_some_and(|own| own.files.contains_key(suffix));
        let is_taken = || !receipt::owners(&companion(&self.main, &usual)).is_empty();
        if has(&spare) || (!has(&usual) && is_taken()) { spare } else { usual }
    }

    /// No force overrules this.
    fn check_writable(&self, path: &Path) -> Result<(), ExportError> {
        if let Ok(real) = path.canonicalize()
            && let Some(input) = self.inputs.iter().find(|input| input.canonicalize().is_ok_and(|own| own == real))
        {
            return Err(ExportError::WouldReplace { path: input.clone() });
        }
        staging::check_replaceable(path).map_err(unwritable(path))
    }

    fn check(&self, Claim { path, suffix }: &Claim) -> Result<(), ExportError> {
        self.check_writable(path)?;
        if self.force || path.symlink_metadata().is_err() {
            return Ok(());
        }
        let still_holds = |hash: &String| hash_of(path).is_ok_and(|present| present == *hash);
        let written = suffix.as_ref().and_then(|suffix| Receipt::read(&self.main)?.files.remove(suffix));
        if written.as_ref().is_some_and(still_holds) {
            return Ok(());
        }
        if let Some((owner, _)) = receipt::owners(path).into_iter().find(|(_, hash)| still_holds(hash)) {
            return Err(ExportError::OtherExport { path: path.clone(), owner });
        }
        match suffix {
            Some(_) => Err(ExportError::InTheWay { path: path.clone(), was_changed: written.is_some() }),
            None => Ok(()),
        }
    }

    fn check_receipt(&self) -> Result<(), ExportError> {
        let path = Receipt::path(&self.main);
        self.check_writable(&path)?;
        if !self.force && path.symlink_metadata().is_ok() && Receipt::read(&self.main).is_none() {
            return Err(ExportError::InTheWay { path, was_changed: false });
        }
        Ok(())
    }

    /// Writes a file under a temporary name.
    pub fn stage(
        &mut self,
        claim: Claim,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>,
    ) -> Result<(), ExportError> {
        let file = staging::stage(&claim.path, write).map_err(|interruption| interruption.at(&claim.path))?;
        self.staged.push((claim, file));
        Ok(())
    }

    /// Like [`commit`](Self::commit), unless the world was interrupted while the last bytes were written.
    pub fn commit_unless_interrupted(self, world: &World) -> Result<Report, ExportError> {
        if world.is_interrupted() { Err(WorldError::Interrupted.into()) } else { self.commit() }
    }

    /// Puts the files in their places, in the order that they were staged. Until now, a failure leaves the old set whole.
    pub fn commit(self) -> Result<Report, ExportError> {
        let mut hashes = Vec::new();
        for (claim, file) in &self.staged {
            if let Some(suffix) = &claim.suffix {
                hashes.push((suffix.clone(), hash_of(file.temporary_path()).map_err(unwritable(&claim.path))?));
            }
        }
        // An export can take minutes, in which someone may have saved one of its files.
        let _turn = staging::lock_folder(folder_of(&self.main));
        for (claim, _) in &self.staged {
            self.check(claim)?;
        }

        let mut report = Report { copied: self.copied, ..Report::default() };
        let mut receipt = None;
        if !hashes.is_empty() {
            // A file that this export has no use for stays listed, since the next one may.
            let mut listed = Receipt::read(&self.main).unwrap_or_default();
            listed.files.extend(hashes);
            let path = Receipt::path(&self.main);
            receipt = Some((staging::stage(&path, |file| listed.write(file)).map_err(unwritable(&path))?, path));
        }
        for (claim, file) in self.staged {
            file.commit().map_err(unwritable(&claim.path))?;
            report.written.push(claim.path);
        }
        if let Some((file, path)) = receipt {
            file.commit().map_err(unwritable(&path))?;
            report.receipt = Some(path);
        }
        Ok(report)
    }
}
