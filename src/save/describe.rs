//! Makes the record of a world, for its file.

use std::io;
use std::path::Path;

use super::format::{
    At, CameraRecord, DabRecord, FORMAT, GeneratorRecord, HeightmapRecord, LevelRecord, PackRecord, PinRecord, Record,
    RouteRecord, SeedText,
};
use super::{Viewpoint, fingerprint};
use crate::edit::Pins;
use crate::{Heightmap, World, staging};

/// Paths on the disk are stored from `folder`, if the file has one. All others are stored as they were given.
pub(super) fn describe(world: &World, view: Option<Viewpoint>, folder: Option<&Path>) -> io::Result<Record> {
    let stored = |path: &Path, is_on_disk: bool| match folder.filter(|_| is_on_disk) {
        Some(folder) => staging::relative_path(path, folder),
        None => staging::portable_path(path),
    };
    let describe_heightmap = |heightmap: &Heightmap| {
        let file = heightmap.file().ok_or_else(|| io::Error::other("its height map was not loaded from a file"))?;
        io::Result::Ok(HeightmapRecord {
            image: stored(file, heightmap.is_on_disk)?,
            at: At(heightmap.centre),
            scale: heightmap.cells_per_pixel,
            hash: fingerprint::of_heightmap(heightmap),
        })
    };
    let (rules, theme) = (world.rules(), &world.themes.chosen);
    let address = rules.pack().address.clone();
    let mut pins = Pins::default();
    for pin in world.pins().chain(world.queued_pins()) {
        pins.insert(pin.clone());
    }
    Ok(Record {
        format: FORMAT,
        generator: GeneratorRecord(world.generator()),
        seed: SeedText::Text(world.seed().to_string()),
        preset: world.preset().to_owned(),
        theme: world.theme().filter(|_| theme.folder.is_none()).map(str::to_owned),
        theme_folder: theme.folder.as_ref().map(|path| stored(path, theme.source.files.is_disk())).transpose()?,
        knobs: world.knobs().map(|(knob, value)| (knob.name().to_owned(), value)).collect(),
        field_sources: world.settings().painting.sources.iter().map(|source| source.field.clone()).collect(),
        camera: view.filter(Viewpoint::is_usable).map(CameraRecord),
        heightmap: world.heightmap().map(describe_heightmap).transpose()?,
        paint: world.dabs().iter().cloned().map(DabRecord).collect(),
        level: world.level().cloned().map(LevelRecord),
        routes: world.routes().iter().cloned().map(RouteRecord).collect(),
        pins: pins.iter().map(PinRecord::from).collect(),
        set_tiles: world.set_tiles().map(PinRecord::from).collect(),
        pack: PackRecord {
            id: rules.id().to_owned(),
            version: rules.version().to_owned(),
            path: address.path.map(|path| stored(&path, address.is_on_disk)).transpose()?,
            wangset: address.options.wangset,
            subset: address.options.subset,
            learn: address.options.learn,
            pattern: address.options.pattern,
            symmetry: address.options.symmetry,
            no_wrap: address.options.no_wrap,
            layout: address.options.layout,
            tile_size: address.options.tile_size,
            hash: fingerprint::of_pack(rules, FORMAT),
        },
    })
}

#[cfg(test)]
mod tests {
    use crate::{Generator, Pack, World, WorldError, WorldFile};

    #[test]
    fn a_generator_passes_from_the_builder_through_compiling_into_the_file() {
        let rules = Pack::builtin("meadow").unwrap().compile().unwrap();
        let later = World::builder(rules.clone()).generator(Generator::V2).pool_chunks(1).build().unwrap();
        assert_eq!([later.generator(), later.rules().generator()], [Generator::V2; 2]);
        assert!(WorldFile::to_text(&later, None).unwrap().contains("generator = 2\n"));

        let first = World::builder(rules).generator(Generator::V1).pool_chunks(1).build().unwrap();
        let file = WorldFile::parse(WorldFile::to_text(&first, None).unwrap()).unwrap();
        let builder = file.builder(later.rules().clone()).unwrap().pool_chunks(1);
        assert_eq!(builder.clone().build().unwrap().generator(), Generator::V1);
        assert!(matches!(builder.generator(Generator::V2).build(), Err(WorldError::OtherGenerator { .. })));
    }
}
