//! The files of one export. Each is claimed before any is written, and all take their places together.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::Interruption;
use super::memory::{self, Memory};
use super::receipt::{self, Receipt, companion, hash_of};
use super::{ExportError, Exporter, Report, sources};
use crate::staging::{self, Staged, folder_of, link_target};
use crate::{World, WorldError};

/// A place that an export may write to.
pub(super) struct Claim {
    pub path: PathBuf,
    role: Role,
}

enum Role {
    Main,
    /// The [`companion`] with this suffix, which the receipt lists.
    Beside(String),
    /// Other exports use it too, so it may be written again only as it is.
    Shared,
}

pub(super) struct Output {
    /// The path that the export was given or, if that is a link, its target. Other files lie beside this.
    pub main: PathBuf,
    force: bool,
    inputs: Vec<PathBuf>,
    /// For the report.
    pub copied: Vec<PathBuf>,
    staged: Vec<(Claim, Staged)>,
    memory: Option<Memory>,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> ExportError {
    move |cause| ExportError::Write { path: path.to_owned(), cause }
}

/// How a file in `folder` names another. Without a folder, both are in memory.
pub(super) fn reference(target: &Path, folder: Option<&Path>) -> io::Result<String> {
    folder.map_or_else(|| Ok(memory::file_name(target)), |folder| staging::relative_path(target, folder))
}

impl Output {
    pub fn new(exporter: &Exporter, inputs: Vec<PathBuf>, path: &Path) -> Self {
        let Exporter { force, memory, .. } = exporter.clone();
        let main = if memory.is_some() { path.to_owned() } else { link_target(path) };
        Self { main, force, inputs, copied: Vec::new(), staged: Vec::new(), memory }
    }

    /// Where its files and its scratch files go, unless that is memory.
    pub fn folder(&self) -> Option<PathBuf> {
        self.memory.is_none().then(|| folder_of(&self.main).to_owned())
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
        let claim = Claim { path: self.main.clone(), role: Role::Main };
        self.check(&claim).map(|()| claim)
    }

    /// Claims the [`companion`] with this suffix.
    pub fn claim_beside(&self, suffix: String) -> Result<Claim, ExportError> {
        let claim = Claim { path: companion(&self.main, &suffix), role: Role::Beside(suffix) };
        self.check(&claim).map(|()| claim)
    }

    pub fn claim_shared(&self, path: PathBuf) -> Result<Claim, ExportError> {
        let claim = Claim { path, role: Role::Shared };
        self.check(&claim).map(|()| claim)
    }

    /// The `usual` suffix unless another export has that file, as `map.tmx` may have the image that `map.tmj` wants.
    /// An export that has once taken the `spare` keeps it.
    pub fn choose_suffix(&self, usual: String, spare: String) -> String {
        let has = |suffix| Receipt::read(&self.main).is_some_and(|own| own.files.contains_key(suffix));
        let is_taken = || !receipt::owners(&companion(&self.main, &usual)).is_empty();
        if self.memory.is_none() && (has(&spare) || (!has(&usual) && is_taken())) { spare } else { usual }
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

    fn check(&self, Claim { path, role }: &Claim) -> Result<(), ExportError> {
        if self.memory.is_some() {
            return Ok(());
        }
        self.check_writable(path)?;
        match role {
            Role::Main => self.check_owner(path, None),
            Role::Beside(suffix) => self.check_owner(path, Some(suffix)).and_then(|()| self.check_receipt()),
            Role::Shared => Ok(()),
        }
    }

    fn check_unchanged(&self, Claim { path, role }: &Claim, file: &Staged) -> Result<(), ExportError> {
        let differs = || hash_of(path).ok() != hash_of(file.temporary_path()).ok();
        if matches!(role, Role::Shared) && !self.force && path.exists() && differs() {
            return Err(ExportError::OtherTilesets { path: path.clone() });
        }
        Ok(())
    }

    fn check_owner(&self, path: &Path, suffix: Option<&String>) -> Result<(), ExportError> {
        if self.force || path.symlink_metadata().is_err() {
            return Ok(());
        }
        let still_holds = |hash: &String| hash_of(path).is_ok_and(|present| present == *hash);
        let written = suffix.and_then(|suffix| Receipt::read(&self.main)?.files.remove(suffix));
        if written.as_ref().is_some_and(still_holds) {
            return Ok(());
        }
        if let Some((owner, _)) = receipt::owners(path).into_iter().find(|(_, hash)| still_holds(hash)) {
            return Err(ExportError::OtherExport { path: path.to_owned(), owner });
        }
        match suffix {
            Some(_) => Err(ExportError::InTheWay { path: path.to_owned(), was_changed: written.is_some() }),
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
        let failed = |interruption: Interruption| interruption.at(&claim.path);
        if let Some(memory) = &self.memory {
            let mut bytes = Vec::new();
            return write(&mut bytes).map(|()| memory.push(&claim.path, bytes)).map_err(failed);
        }
        let file = staging::stage(&claim.path, write).map_err(failed)?;
        self.check_unchanged(&claim, &file)?;
        self.staged.push((claim, file));
        Ok(())
    }

    /// Like [`commit`](Self::commit), unless the world was interrupted while the last bytes were written.
    pub fn commit_unless_interrupted(self, world: &World) -> Result<Report, ExportError> {
        if world.is_interrupted() { Err(WorldError::Interrupted.into()) } else { self.commit() }
    }

    /// Puts the files in their places, in the order that they were staged. Until now, a failure leaves the old set whole.
    pub fn commit(self) -> Result<Report, ExportError> {
        if self.memory.is_some() {
            return Ok(Report::default());
        }
        let mut hashes = Vec::new();
        for (claim, file) in &self.staged {
            if let Role::Beside(suffix) = &claim.role {
                hashes.push((suffix.clone(), hash_of(file.temporary_path()).map_err(unwritable(&claim.path))?));
            }
        }
        // An export can take minutes, in which someone may have saved one of its files.
        let _turn = staging::lock_folder(folder_of(&self.main));
        for (claim, file) in &self.staged {
            self.check(claim)?;
            self.check_unchanged(claim, file)?;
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
