//! Makes, saves and loads worlds, and changes their choices.

use std::mem::MaybeUninit;
use std::sync::Mutex;

use tileloom::{Executor, Files, Generator, Rules, World, WorldBuilder, WorldFile};

use crate::handles::{self, Handle, Object};
use crate::pack::{self, Pack, Value};
use crate::pointers::{Arena, Array, Text};
use crate::status::{Error, Status, call, give};

/// How to make a world. A field that is 0 or null keeps its default, or what the world was saved with.
#[repr(C)]
pub struct Options {
    /// A number or any text. The default is `1`.
    pub seed: Text,
    pub preset: Text,
    pub theme: Text,
    pub knobs: Array<Value>,
    /// The default is the pack's. Any other compiles the pack again, and a saved world refuses it.
    pub generator: u32,
    /// Solves on this many threads of its own, up to 1,024. By default all worlds share one for each core.
    pub threads: u32,
    /// In place of `threads`: solves within `tl_world_update`, about this many chunks in each call.
    pub inline_blocks: u32,
    /// How many chunks can be resident at once. The default is about 4,096.
    pub pool_chunks: u32,
    /// Loads a saved world even if its pack has changed. It keeps its edits, but its other tiles may differ.
    pub accept_changes: bool,
}

/// A world's choices and state at one moment.
#[repr(C)]
pub struct WorldInfo {
    pub handle: Handle,
    pub seed: Text,
    pub preset: Text,
    /// Null if the pack has none.
    pub theme: Text,
    pub knobs: Array<Value>,
    /// Grows with every edit, undo and redo, so it tells whether there is anything to save.
    pub edition: u64,
    pub generator: u32,
    pub resident_chunks: u32,
    /// Whether all that its foci want is ready, and no pin is queued.
    pub is_settled: bool,
}

/// The text of a world file.
#[repr(C)]
pub struct Save {
    pub handle: Handle,
    pub text: Text,
}

impl Object for Mutex<World> {
    const KIND: &str = "a world";
}

/// Waits for its turn at a world.
pub(crate) fn with<T>(world: Handle, body: impl FnOnce(&mut World) -> Result<T, Error>) -> Result<T, Error> {
    let world = handles::get::<Mutex<World>>(world)?;
    let mut world = world.lock().map_err(|_| Status::Panic.because("an earlier call panicked in this world"))?;
    body(&mut world)
}

/// Keeps themes to the pack's own, since a saved text could not bring back one from a folder.
fn no_files() -> Files {
    Files::in_memory(std::iter::empty::<(String, Vec<u8>)>())
}

impl Options {
    fn apply(&self, mut builder: WorldBuilder) -> Result<WorldBuilder, Error> {
        if let Some(seed) = self.seed.read_optional("seed")? {
            builder = builder.seed(seed);
        }
        if let Some(preset) = self.preset.read_optional("preset")? {
            builder = builder.preset(preset);
        }
        if let Some(theme) = self.theme.read_optional("theme")? {
            builder = builder.theme_from(&no_files(), theme);
        }
        for knob in self.knobs.read("knobs")? {
            builder = builder.knob(knob.name.read("name")?, knob.value);
        }
        if self.generator != 0 {
            builder = builder.generator(Generator::new(self.generator.into())?);
        }
        if self.pool_chunks != 0 {
            builder = builder.pool_chunks(self.pool_chunks as usize);
        }
        match (self.threads as usize, self.inline_blocks as usize) {
            (0, 0) => Ok(builder),
            (threads, 0) => Ok(builder.threads(threads)),
            (0, blocks) => Ok(builder.executor(Executor::inline(blocks))),
            _ => Err(Status::OutOfRange.because("give `threads` or `inline_blocks`, but not both")),
        }
    }
}

fn build(mut builder: WorldBuilder, options: Option<&Options>) -> Result<Handle, Error> {
    if let Some(options) = options {
        builder = options.apply(builder)?;
    }
    Ok(handles::insert(Mutex::new(builder.build()?), Arena::default()))
}

fn restore(mut file: WorldFile, rules: Rules, options: Option<&Options>) -> Result<Handle, Error> {
    if options.is_some_and(|options| options.accept_changes) {
        file = file.accepting_changes();
    }
    build(file.builder(rules)?, options)
}

fn rules_of(pack: Handle) -> Result<Rules, Error> {
    Ok(Rules::clone(&*handles::get(pack)?))
}

/// Makes a world, and solves nothing yet. `options` may be null, here and in the next two.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_new(
    pack: Handle,
    options: Option<&Options>,
    out: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    give(out, || build(World::builder(rules_of(pack)?), options))
}

/// Makes a world of a pack from the text that `tl_world_save` gave. It reads no file that the text names.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_load(
    pack: Handle,
    text: Text,
    options: Option<&Options>,
    out: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    give(out, || restore(WorldFile::parse(text.read("text")?)?, rules_of(pack)?, options))
}

/// Opens a world file, with the pack, theme and height map that it names, and compiles that pack.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_open(
    path: Text,
    options: Option<&Options>,
    out: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    give(out, || {
        let file = WorldFile::open(path.read("path")?)?;
        let rules = file.pack()?.compile()?;
        restore(file, rules, options)
    })
}

/// A world's choices and edits as text, with the pins that are still queued. It holds no tiles and no undo history.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_save(world: Handle, out: Option<&mut MaybeUninit<Save>>) -> Status {
    give(out, || {
        let mut memory = Arena::default();
        let text = memory.text(with(world, |world| Ok(WorldFile::to_text(world, None)?))?);
        Ok(Save { handle: handles::insert((), memory), text })
    })
}

/// The pack of a world, under a new handle.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_pack(world: Handle, out: Option<&mut MaybeUninit<Pack>>) -> Status {
    give(out, || with(world, |world| Ok(pack::describe(world.rules()))))
}

/// A world's present choices and state.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_info(world: Handle, out: Option<&mut MaybeUninit<WorldInfo>>) -> Status {
    give(out, || with(world, |world| Ok(describe(world))))
}

fn describe(world: &World) -> WorldInfo {
    let mut memory = Arena::default();
    WorldInfo {
        seed: memory.text(world.seed().to_string()),
        preset: memory.text(world.preset()),
        theme: world.theme().map_or(Text::NULL, |theme| memory.text(theme)),
        knobs: memory.array(world.knobs(), |memory, (knob, value)| Value { name: memory.text(knob.name()), value }),
        edition: world.edition(),
        generator: world.generator().number() as u32,
        resident_chunks: world.chunks().len() as u32,
        is_settled: world.is_settled(),
        handle: handles::insert((), memory),
    }
}

/// Becomes the world of another seed, and keeps its edits. Every chunk is dropped, and the foci load the new ones.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_set_seed(world: Handle, seed: Text) -> Status {
    call(|| with(world, |world| seed.read("seed").map(|seed| world.set_seed(seed))))
}

/// Like `tl_world_set_seed`, for one of the pack's `presets`.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_set_preset(world: Handle, preset: Text) -> Status {
    call(|| with(world, |world| Ok(world.set_preset(preset.read("preset")?)?)))
}

/// Like `tl_world_set_seed`, for one of the pack's `knobs`.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_set_knob(world: Handle, knob: Text, value: f64) -> Status {
    call(|| with(world, |world| Ok(world.set_knob(knob.read("knob")?, value)?)))
}

/// Chooses which of the pack's `themes` the next `tl_atlas_new` has. No tile changes.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_set_theme(world: Handle, theme: Text) -> Status {
    call(|| with(world, |world| Ok(world.set_theme_from(&no_files(), theme.read("theme")?)?)))
}
