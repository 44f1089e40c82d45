//! Spells out all that decides tiles in compiled rules, as bytes for a world file to hash.
//!
//! Every struct is taken apart without `..`, so a new field does not compile until it is spelt or left out here.
//! Stored worlds hold the hash of these bytes, so a new field must add none while it has its default.

use super::connect::Style;
use super::cover::CoverKnob;
use super::landmarks::{SiteKind, Spawn};
use super::rectangles::RectangleKind;
use super::{
    Background, Bands, Biome, Bounds, Compiled, Component, Connect, Entrance, Field, FixedTile, Force, Ground, Knob,
    Landmarks, Layer, NoiseWave, Order, Path, Prefab, Preset, Rectangles, Rivers, Roads, Stamp, StandIn, Strategy,
    Tile, TileCover, WeightOverrides, links,
};
use crate::grid::{Cell, Half};

impl Compiled {
    /// The same on every machine. Sprites, gameplay, the size of cells and the names of sockets are no part of it.
    pub fn fingerprint(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.spell(&mut bytes);
        // Of the grid, only the way that cells adjoin counts.
        (self.shape.topology(), self.shape.slant()).spell(&mut bytes);
        for link in links::one_way(&self.layers, &self.tiles, self.shape) {
            ([link.from, link.to], link.offset).spell(&mut bytes);
            for row in &link.allowed {
                let byte = |first: usize| (0..8).map(|bit| u8::from(row.contains(first + bit)) << bit).sum::<u8>();
                bytes.extend((0..row.len()).step_by(8).map(byte));
            }
        }
        bytes
    }
}

trait Spell {
    fn spell(&self, bytes: &mut Vec<u8>);
}

/// Spells the fields before the semicolon, in that order, and leaves out those after it. Those after a `+` came with
/// generator 2, and add nothing while they are empty.
macro_rules! structs {
    ($($name:ident { $($field:ident)* $(+ $($newer:ident)*)? $(; $($left_out:ident)*)? })*) => {$(
        impl Spell for $name {
            fn spell(&self, bytes: &mut Vec<u8>) {
                let Self { $($field,)* $($($newer,)*)? $($($left_out: _,)*)? } = self;
                $($field.spell(bytes);)*
                $($(if $newer.iter().next().is_some() {
                    stringify!($newer).spell(bytes);
                    $newer.spell(bytes);
                })*)?
            }
        }
    )*};
}

// A world file records the generator by itself. Classes, planes and support tables follow from the links.
structs! {
    Compiled { layers tiles components stand_ins warp biomes stamps landmarks knobs presets + prefabs; quilt goals tile_classes generator shape line_tags reached_tags kinds }
    Layer { name half follows down_for_pins crowding terrains + density; spots family span opt_in tiles classes plane }
    Tile { name weight corners is_phantom; span entry sockets is_empty footprint prop is_part otherwise gameplay }
    Component { strategy; slices words outward inward fan_table fan_rows plane_rules weighted }
    Background { period classes }
    StandIn { needs fails otherwise }
    NoiseWave { shift amplitude ridged }
    Field { name waves offset blend slope_of + fitted_to gain }
    Biome { name bounds overrides + covers; is_margin }
    TileCover { tile share fitted_weight }
    Prefab { size stamps tiles entrances spawn bounds ground cover rows corners + quilt; name span area gap }
    FixedTile { cell layer tile; is_stated }
    Entrance { cell heading }
    Cell { x y }
    WeightOverrides { affinities factors }
    Stamp { name bounds over forces overrides bars }
    Landmarks { spawn rivers sites site_spacing roads connect }
    Spawn { bands bounds home }
    Rivers { bands downhill sea_level bounds spacing reach radius lake_radius + meander ground path; sea }
    SiteKind { name bands chance bounds has_roads + ground prefabs; radius }
    Roads { bands level chance bounds + ground path }
    Connect { layer spacing stamps styles + spawn exit path; tag walkable }
    Style { bounds rooms size is_rough width loops spots hollows wander }
    Knob { name offsets tiles sites + cover rectangles scales_from; range default }
    CoverKnob { cover patches default + others }
    Rectangles { size kinds }
    RectangleKind { stamp cover ground rounded }
    Preset { name is_plain fields factors site_chances backgrounds + connect rectangles; densities }
}

/// Each is spelt as eight bytes, whatever its size on this machine.
macro_rules! integers {
    ($($name:ty)*) => {$(
        impl Spell for $name {
            fn spell(&self, bytes: &mut Vec<u8>) {
                bytes.extend((*self as i64).to_le_bytes());
            }
        }
    )*};
}

integers!(bool u16 u32 u64 i32 usize Half Order);

impl Spell for f64 {
    fn spell(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl Spell for &str {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.len().spell(bytes);
        bytes.extend(self.bytes());
    }
}

impl Spell for String {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.as_str().spell(bytes);
    }
}

impl<T: Spell> Spell for [T] {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.len().spell(bytes);
        for item in self {
            item.spell(bytes);
        }
    }
}

impl<T: Spell, const N: usize> Spell for [T; N] {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.as_slice().spell(bytes);
    }
}

impl<T: Spell> Spell for Vec<T> {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.as_slice().spell(bytes);
    }
}

impl<T: Spell> Spell for Option<T> {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.as_slice().spell(bytes);
    }
}

impl<A: Spell, B: Spell> Spell for (A, B) {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.0.spell(bytes);
        self.1.spell(bytes);
    }
}

impl Spell for Strategy {
    fn spell(&self, bytes: &mut Vec<u8>) {
        let Self { background, ladder, plain_ladder, has_many_starts, most_pushed, rounds } = self;
        background.spell(bytes);
        ladder.spell(bytes);
        rounds.spell(bytes);
        if !plain_ladder.is_empty() || *has_many_starts {
            plain_ladder.spell(bytes);
            has_many_starts.spell(bytes);
        }
        if let Some(most_pushed) = most_pushed {
            most_pushed.spell(bytes);
        }
    }
}

impl Spell for Bounds {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.0.spell(bytes);
    }
}

impl Spell for Ground {
    fn spell(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.0.to_le_bytes());
    }
}

impl Spell for Path {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.tiles.spell(bytes);
    }
}

impl Spell for Bands {
    fn spell(&self, bytes: &mut Vec<u8>) {
        self.0.spell(bytes);
    }
}

impl Spell for Force {
    fn spell(&self, bytes: &mut Vec<u8>) {
        let (Self::Terrains(kept) | Self::Tiles(kept)) = self;
        matches!(self, Self::Tiles(_)).spell(bytes);
        kept.spell(bytes);
    }
}
