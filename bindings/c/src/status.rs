//! Turns errors and panics into codes, and keeps each thread's latest message.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tileloom::{PackError, RegionError, SaveError, UnknownGenerator, WorldError};

/// How a call ended. After any but `TL_STATUS_OK`, `tl_message` says why, and `out` is as it was.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It worked.
    Ok = 0,
    /// The call was right, but there is nothing: the chunk is not ready, or no edit is left to undo.
    Absent = 1,
    /// A handle is zero, freed, made up, or of another kind.
    BadHandle = 2,
    /// A pointer is null.
    NullPointer = 3,
    /// A text is not UTF-8.
    BadText = 4,
    /// The pack has no preset, theme, knob, tile, biome, site or field of that name.
    UnknownName = 5,
    /// A number, a cell or a region is past its limit.
    OutOfRange = 6,
    /// An edit cannot take effect, and was not made.
    Misfit = 7,
    /// A pack or its art cannot be read or used.
    BadPack = 8,
    /// A saved world cannot be read or used.
    BadSave = 9,
    /// A world was saved with another pack, or before its pack's rules changed. See `accept_changes`.
    PackChanged = 10,
    /// The solver's threads have failed. Save the world and load it again.
    SolverFailed = 11,
    /// A bug in tileloom. If it struck in a world, that world can only be freed.
    Panic = 12,
}

pub(crate) struct Error {
    status: Status,
    message: Cow<'static, str>,
}

impl Status {
    pub(crate) fn because(self, message: impl Into<Cow<'static, str>>) -> Error {
        Error { status: self, message: message.into() }
    }
}

impl From<WorldError> for Error {
    fn from(error: WorldError) -> Self {
        use WorldError::*;
        let status = match error {
            UnknownPreset { .. } | UnknownKnob { .. } | UnknownField { .. } => Status::UnknownName,
            UnknownPlace { .. } | UnknownTheme { .. } | UnknownTile { .. } => Status::UnknownName,
            KnobRange { .. } | OutOfRange { .. } | TooLarge { .. } | Region(_) => Status::OutOfRange,
            MissingSource { .. } | OtherGenerator { .. } | Level { .. } => Status::BadSave,
            Misfit(_) => Status::Misfit,
            Pack(_) => Status::BadPack,
            _ => Status::SolverFailed,
        };
        status.because(error.to_string())
    }
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        let status = match error {
            SaveError::Mismatch { .. } => Status::PackChanged,
            SaveError::Pack(_) => Status::BadPack,
            _ => Status::BadSave,
        };
        status.because(error.to_string())
    }
}

impl From<PackError> for Error {
    fn from(error: PackError) -> Self {
        Status::BadPack.because(error.to_string())
    }
}

impl From<RegionError> for Error {
    fn from(error: RegionError) -> Self {
        Status::OutOfRange.because(error.to_string())
    }
}

impl From<UnknownGenerator> for Error {
    fn from(error: UnknownGenerator) -> Self {
        Status::OutOfRange.because(error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// A zero would end the text early, so it becomes the replacement character.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs the body of an exported function.
pub(crate) fn call(body: impl FnOnce() -> Result<(), Error>) -> Status {
    // Only a world changes, and a panic poisons its lock, so nothing half done is seen again.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Status::Panic.because(format!("tileloom has a bug: {}", words.unwrap_or("it panicked"))))
    });
    let Err(Error { status, message }) = outcome else { return Status::Ok };
    // A thread that is ending may have lost its locals already.
    _ = MESSAGE.try_with(|kept| kept.replace(c_string(&message)));
    status
}

/// Like [`call`], with a result. If that has nowhere to go, the body does not run.
pub(crate) fn give<T>(out: Option<&mut MaybeUninit<T>>, body: impl FnOnce() -> Result<T, Error>) -> Status {
    call(|| {
        out.ok_or(Status::NullPointer.because("`out` is null"))?.write(body()?);
        Ok(())
    })
}

/// Why this thread's latest call that did not give `TL_STATUS_OK` did not. It is never null, and lasts until the
/// thread's next such call.
#[unsafe(no_mangle)]
pub extern "C" fn tl_message() -> *const c_char {
    MESSAGE.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
