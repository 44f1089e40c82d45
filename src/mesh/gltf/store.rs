//! Reads the files that pieces name, each only once, and keeps them to the pack's folder.

use std::io::ErrorKind;
use std::path::Path;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;

use super::fault::{Fault, damaged};
use crate::files::normal;
use crate::images::MAX_ART_MIB;
use crate::pack::Source;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(super) struct Store<'a> {
    source: &'a Source,
    /// By the names that the manifest would give them.
    pub files: IndexMap<String, Rc<[u8]>>,
    /// What those and the decoded textures take.
    bytes: usize,
}

impl<'a> Store<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, files: IndexMap::new(), bytes: 0 }
    }

    /// Counts memory towards the limit.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_ART_MIB << 20 {
            let cause = format!("the pieces' files and decoded textures are past the limit of {MAX_ART_MIB} MiB");
            return Err([cause, "use fewer or smaller textures".to_owned()]);
        }
        Ok(())
    }

    /// A piece's own file.
    pub fn piece(&mut self, piece: &str) -> Result<Rc<[u8]>, Fault> {
        let fix = "name a .glb or .gltf file in the pack's folder";
        self.file(piece, piece)?.map_err(|error| [error.to_string(), fix.to_owned()])
    }

    /// A buffer or an image of a piece.
    pub fn part(&mut self, piece: &str, uri: &str) -> Result<Rc<[u8]>, Fault> {
        if let Some(data) = uri.strip_prefix("data:") {
            return embedded(data).map(Rc::from);
        }
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let mut read = self.file(piece, &beside(piece, &decoded)?)?;
        // Not every exporter escapes a percent sign in a file's name.
        if read.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) && decoded != uri {
            read = self.file(piece, &beside(piece, uri)?)?;
        }
        let fix = "keep a piece's buffers and textures where it names them, within its kit or pack";
        read.map_err(|error| [format!("cannot read its file `{decoded}`: {error}"), fix.to_owned()])
    }

    fn file(&mut self, piece: &str, name: &str) -> Result<std::io::Result<Rc<[u8]>>, Fault> {
        if let Some(bytes) = self.files.get(name) {
            return Ok(Ok(bytes.clone()));
        }
        self.spend(0)?;
        let read = self.source.read_for_piece(piece, name).map(|bytes| Rc::<[u8]>::from(&*bytes));
        if let Ok(bytes) = &read {
            self.spend(bytes.len())?;
            self.files.insert(name.to_owned(), bytes.clone());
        }
        Ok(read)
    }
}

/// The bytes of a data URI, without its scheme.
fn embedded(data: &str) -> Result<Vec<u8>, Fault> {
    let (kind, content) = data.split_once(',').ok_or_else(|| damaged("a data URI has no content"))?;
    let mut bytes = Vec::from_iter(percent_decode_str(content));
    if !kind.ends_with("base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    BASE64.decode(bytes).map_err(|_| damaged("a data URI is not Base64"))
}

/// The name that the manifest would give to a file that a piece names. A piece that the manifest takes from outside
/// the pack keeps to its own folder.
fn beside(piece: &str, path: &str) -> Result<String, Fault> {
    let folder = piece.rfind('/').map_or("", |slash| &piece[..=slash]);
    let name = match Source::is_inside(piece) {
        true => normal(Path::new(&format!("{folder}{path}"))),
        false => normal(Path::new(path)).map(|path| format!("{folder}{path}")),
    };
    // A colon marks a URL or a drive.
    name.filter(|_| !path.starts_with(['/', '\\']) && !path.contains(':')).ok_or_else(|| {
        let fix = "export it with its buffers and textures embedded, or beside it";
        [format!("it names `{path}`, which lies outside its kit or pack"), fix.to_owned()]
    })
}
