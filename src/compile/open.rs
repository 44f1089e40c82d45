//! Parses a manifest, with the foreign files that it extends or takes its prefabs from.

use crate::generator::Generator;
use crate::pack::{PackError, ParsedPack, Source};
use crate::tiled::Origin;

#[cfg(not(feature = "import"))]
pub(super) fn parse(source: Source, generator: Generator) -> Result<(ParsedPack, Origin), PackError> {
    Ok((ParsedPack::new(source, generator, &mut |_| None)?, Origin::default()))
}

#[cfg(feature = "import")]
pub(super) fn parse(source: Source, generator: Generator) -> Result<(ParsedPack, Origin), PackError> {
    use crate::import;

    let (mut origin, mut notes) = (Origin::default(), Vec::new());
    let is_on_disk = source.files.is_disk();
    let mut parsed = ParsedPack::new(source, generator, &mut |base| {
        import::is_foreign(base.files, base.path).then(|| {
            let imported = import::base(base)?;
            (origin, notes) = (imported.origin, imported.pack.notes);
            Ok(std::sync::Arc::unwrap_or_clone(imported.pack.source))
        })
    })?;
    parsed.notes.extend(notes);
    import::forget_redrawn(&parsed, &mut origin);
    if let Some(supplement) = import::prefab_maps(&parsed, &mut origin)? {
        parsed = parsed.supplemented(supplement)?;
    }
    // An exported map can refer only to tilesets that are on the disk.
    Ok((parsed, if is_on_disk { origin } else { Origin::default() }))
}
