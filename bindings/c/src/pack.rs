//! Opens packs, and describes their layers, tiles and choices.

use std::mem::MaybeUninit;

use tileloom::{Generator, LayerId, Rules, TileId};

use crate::handles::{self, Handle, Object};
use crate::pointers::{Arena, Array, Text};
use crate::status::{Error, Status, give};

/// A compiled pack, which any number of worlds can share.
#[repr(C)]
pub struct Pack {
    pub handle: Handle,
    pub id: Text,
    pub version: Text,
    pub license: Text,
    pub description: Text,
    /// `square`, `hex` or `triangle`.
    pub topology: Text,
    /// The generator that it was compiled for.
    pub generator: u32,
    /// From the bottom up.
    pub layers: Array<Text>,
    /// A tile id is a position in this.
    pub tiles: Array<TileInfo>,
    /// The first is the default.
    pub presets: Array<Text>,
    /// The first, if there is any, is the default.
    pub themes: Array<Text>,
    pub biomes: Array<Text>,
    pub fields: Array<Text>,
    pub knobs: Array<Knob>,
    /// Faults that do not stop generation.
    pub warnings: Array<Text>,
}

/// A tile, and what it means to a game. Where `solid`, `cost` or `visibility` is -1, the tiles beneath it decide.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TileInfo {
    /// Its name within its layer.
    pub name: Text,
    /// A position among the pack's `layers`.
    pub layer: u32,
    /// Whether it stands for nothing, as the first tile of a layer of props does.
    pub is_empty: bool,
    /// 1 if it blocks movement, and 0 if it lets through what those beneath would block, as a bridge does.
    pub solid: i8,
    /// The time that it takes to cross, where open ground takes 1.
    pub cost: f64,
    /// The share of sight that passes through it.
    pub visibility: f64,
    pub tags: Array<Text>,
    /// What can be gathered from it, and how much.
    pub resources: Array<Value>,
    pub properties: Array<Property>,
}

/// A number with a name.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    pub name: Text,
    pub value: f64,
}

/// Which field of a `TlProperty` has its value.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PropertyKind {
    /// `integer` is 0 or 1.
    Flag = 0,
    /// `integer` has it, and `number` the nearest that it can.
    Integer = 1,
    Number = 2,
    Text = 3,
}

/// Anything else that a pack says of a tile. The fields that its kind does not use are 0 or null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Property {
    pub name: Text,
    pub kind: PropertyKind,
    pub integer: i64,
    pub number: f64,
    pub text: Text,
}

/// A number that shapes a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Knob {
    pub name: Text,
    pub least: f64,
    pub most: f64,
    pub default_value: f64,
}

impl Object for Rules {
    const KIND: &str = "a pack";
}

/// Opens and compiles a built-in pack such as `overworld@2`, or the folder, bundle or foreign file at a path. All but a
/// bundle run trial solves, which can take seconds. A `generator` of 0 means a bundle's own, or else the newest.
#[unsafe(no_mangle)]
pub extern "C" fn tl_pack_open(name_or_path: Text, generator: u32, out: Option<&mut MaybeUninit<Pack>>) -> Status {
    give(out, || compile(tileloom::Pack::open(name_or_path.read("name_or_path")?)?, generator))
}

/// Like `tl_pack_open`, for the bytes of a `.tileloom` file. It copies them.
#[unsafe(no_mangle)]
pub extern "C" fn tl_pack_from_bundle(bytes: Array<u8>, generator: u32, out: Option<&mut MaybeUninit<Pack>>) -> Status {
    give(out, || compile(tileloom::Pack::from_bundle(bytes.read("bytes")?)?, generator))
}

fn compile(mut pack: tileloom::Pack, generator: u32) -> Result<Pack, Error> {
    if generator != 0 {
        pack = pack.generator(Generator::new(generator.into())?);
    }
    Ok(describe(&pack.compile()?))
}

pub(crate) fn describe(rules: &Rules) -> Pack {
    let mut memory = Arena::default();
    let tiles = rules.layers().flat_map(|layer| rules.tiles(layer).map(move |tile| (layer, tile)));
    Pack {
        id: memory.text(rules.id()),
        version: memory.text(rules.version()),
        license: memory.text(rules.license()),
        description: memory.text(rules.description()),
        topology: memory.text(rules.grid().topology()),
        generator: rules.generator().number() as u32,
        layers: memory.array(rules.layers().map(|layer| rules.layer_name(layer)), Arena::text),
        tiles: memory.array(tiles, |memory, (layer, tile)| describe_tile(memory, rules, layer, tile)),
        presets: memory.array(rules.presets(), Arena::text),
        themes: memory.array(rules.themes(), Arena::text),
        biomes: memory.array(rules.biomes(), Arena::text),
        fields: memory.array(rules.fields(), Arena::text),
        knobs: memory.array(rules.knobs(), |memory, knob| Knob {
            name: memory.text(knob.name()),
            least: *knob.range().start(),
            most: *knob.range().end(),
            default_value: knob.default_value(),
        }),
        warnings: memory.array(rules.warnings().iter().map(tileloom::Problem::with_place), Arena::text),
        handle: handles::insert(rules.clone(), memory),
    }
}

fn describe_tile(memory: &mut Arena, rules: &Rules, layer: LayerId, tile: TileId) -> TileInfo {
    let gameplay = rules.gameplay(tile);
    TileInfo {
        name: memory.text(rules.tile_name(tile)),
        layer: layer.index() as u32,
        is_empty: rules.is_empty(tile),
        solid: gameplay.solid.map_or(-1, i8::from),
        cost: gameplay.cost.unwrap_or(-1.0),
        visibility: gameplay.visibility.unwrap_or(-1.0),
        tags: memory.array(&gameplay.tags, Arena::text),
        resources: memory
            .array(&gameplay.resources, |memory, (name, value)| Value { name: memory.text(name), value: *value }),
        properties: memory.array(&gameplay.properties, describe_property),
    }
}

fn describe_property(memory: &mut Arena, (name, value): &(String, tileloom::Property)) -> Property {
    let blank =
        Property { name: memory.text(name), kind: PropertyKind::Text, integer: 0, number: 0.0, text: Text::NULL };
    match *value {
        tileloom::Property::Flag(flag) => Property { kind: PropertyKind::Flag, integer: flag.into(), ..blank },
        tileloom::Property::Integer(integer) => {
            Property { kind: PropertyKind::Integer, integer, number: integer as f64, ..blank }
        }
        tileloom::Property::Number(number) => Property { kind: PropertyKind::Number, number, ..blank },
        tileloom::Property::Text(ref text) => Property { text: memory.text(text), ..blank },
        _ => Property { text: memory.text(format!("{value:?}")), ..blank },
    }
}
