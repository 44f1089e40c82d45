//! What each kind of tree is like, unless a pack says otherwise.

use crate::appearance::{Grammar, Symbol, parse_word};
use crate::pack::manifest::TreeKind;

/// What takes the place of leaves of radius 1 on a bare tree.
const TWIGS: &str = "[&(42)F(.6)[-(40)F(.5)]^(18)F(.6)] /(130) [&(48)F(.55)^(22)F(.6)] /(110) F(.5)[&(40)F(.6)]F(.7)";

/// What leaves look like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Foliage {
    Balls,
    /// Cones with a jagged hem.
    Tiers,
    /// Domes with a long, jagged hem.
    Curtains,
    Fronds,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bark {
    Plain,
    /// With dark marks across it.
    Marked,
    Ringed,
    Ribbed,
}

/// Lengths are the L-system's, which are about cells.
#[derive(Clone, Copy)]
pub(super) struct Species {
    /// Its height and width, in cells.
    pub size: [f32; 2],
    /// In its finest form, without fruit and flowers.
    pub triangles: usize,
    /// The most of those that are wood, if it has leaves.
    pub wood_share: f32,
    axiom: &'static str,
    rules: &'static [(char, &'static str)],
    steps: u32,
    /// How far each piece of wood strays, in degrees.
    pub crook: f32,
    pub lean: f32,
    /// Of its trunk.
    pub radius: f32,
    /// The share of that which its tips lack.
    pub taper: f32,
    /// How far its roots reach, in radii of its trunk.
    pub roots: f32,
    pub bark: Bark,
    pub bark_color: [u8; 3],
    pub foliage: Foliage,
    /// The height of a clump of leaves over its width.
    pub aspect: f32,
    pub leaf_color: [u8; 3],
}

const OAK: Species = Species {
    size: [2.2, 1.8],
    triangles: 304,
    wood_share: 0.3,
    axiom: "F(.36)F(.36) B/(90)A L(.95)",
    rules: &[
        ('A', "B/(95)B/(90)B/(50) F(.36) !(.86) A"),
        ('B', "[&(66)F(.34)^(28)F(.3)L(.5)] | [&(58)F(.36)^(20)F(.3)L(.47)] | [&(72)F(.3)^(30)F(.28)L(.48)]"),
    ],
    steps: 3,
    crook: 6.0,
    lean: 0.1,
    radius: 0.135,
    taper: 1.0,
    roots: 1.7,
    bark: Bark::Plain,
    bark_color: [0x7d, 0x54, 0x35],
    foliage: Foliage::Balls,
    aspect: 0.86,
    leaf_color: [0x5a, 0xa2, 0x46],
};

const BIRCH: Species = Species {
    size: [2.4, 1.2],
    triangles: 256,
    wood_share: 0.36,
    axiom: "F(.42)F(.4) A F(.2)L(.52)",
    rules: &[('A', "[&(52)F(.26)^(24)F(.22)L(.37)] /(140) F(.22) !(.94) A")],
    steps: 5,
    crook: 4.0,
    lean: 0.15,
    radius: 0.07,
    roots: 1.3,
    bark: Bark::Marked,
    bark_color: [0xe9, 0xe5, 0xda],
    aspect: 1.2,
    leaf_color: [0x8c, 0xb6, 0x4c],
    ..OAK
};

const WILLOW: Species = Species {
    size: [2.1, 2.1],
    triangles: 384,
    wood_share: 0.2,
    axiom: "F(.45)F(.45) A F(.4)F(.35)L(.62)",
    rules: &[('A', "[&(58)F(.42)&(12)F(.36)L(.42)] /(72) A | [&(66)F(.4)&(12)F(.34)L(.4)] /(72) A")],
    steps: 5,
    lean: 0.2,
    radius: 0.15,
    bark_color: [0x6e, 0x55, 0x3a],
    foliage: Foliage::Curtains,
    aspect: 1.45,
    leaf_color: [0x78, 0xa6, 0x52],
    ..OAK
};

const ACACIA: Species = Species {
    size: [2.0, 2.4],
    triangles: 272,
    wood_share: 0.42,
    axiom: "F(.35)F(.35) [&(52)F(.5)^(16)!(.8)A] /(125) [&(44)F(.5)^(8)!(.9)A] /(120) &(22)F(.7)A",
    rules: &[('A', "[+(42)F(.5)L(.46)] -(12)F(.55)L(.62) | [-(40)F(.5)L(.48)] +(14)F(.5)L(.6)")],
    steps: 1,
    crook: 7.0,
    lean: 0.15,
    radius: 0.095,
    bark_color: [0x80, 0x5c, 0x3e],
    aspect: 0.34,
    leaf_color: [0x7c, 0x9a, 0x40],
    ..OAK
};

const JUNGLE: Species = Species {
    size: [3.2, 2.2],
    triangles: 352,
    wood_share: 0.36,
    axiom: "F(.5)F(.42)F(.32) A F(.25)L(1)",
    rules: &[('A', "[&(66)F(.42)^(30)F(.38)L(.64)] /(140) F(.2) !(.97) A")],
    steps: 5,
    crook: 5.0,
    radius: 0.125,
    roots: 3.4,
    bark_color: [0x7a, 0x62, 0x45],
    aspect: 0.56,
    leaf_color: [0x38, 0x8e, 0x48],
    ..OAK
};

const GIANT: Species = Species {
    size: [4.4, 4.0],
    triangles: 640,
    wood_share: 0.3,
    axiom: "F(.7)F(.6) B/(90)B/(90)B/(90)B/(45) F(.8) C/(120)C/(120)C F(.6)F(.6)L(1.05)",
    rules: &[
        ('B', "[&(70)F(.7) [+(55)F(.6)L(.6)] ^(28)F(.7)L(.8)] | [&(62)F(.7) [-(55)F(.6)L(.62)] ^(16)F(.7)L(.76)]"),
        ('C', "[&(55)F(.55)^(20)F(.55)L(.82)]"),
    ],
    steps: 1,
    radius: 0.38,
    roots: 2.3,
    bark_color: [0x74, 0x4b, 0x30],
    aspect: 0.78,
    leaf_color: [0x4c, 0x97, 0x45],
    ..OAK
};

const BUSH: Species = Species {
    size: [0.55, 0.8],
    triangles: 128,
    wood_share: 0.0,
    axiom: "A F(.22)L(.29)",
    rules: &[('A', "[&(62)F(.25)L(.21)] /(95) A | [&(66)F(.25)L(.18)] /(85) A")],
    steps: 4,
    radius: 0.035,
    roots: 1.0,
    leaf_color: [0x52, 0x9c, 0x46],
    ..OAK
};

const PINE: Species = Species {
    size: [2.9, 1.4],
    triangles: 208,
    wood_share: 0.2,
    axiom: "F(.6)F(.85) A L(.68)",
    rules: &[('A', "L(.68) F(.46) !(.8) A")],
    crook: 2.0,
    lean: 0.06,
    radius: 0.1,
    roots: 1.5,
    bark_color: [0x84, 0x52, 0x36],
    foliage: Foliage::Tiers,
    aspect: 0.74,
    leaf_color: [0x3f, 0x86, 0x50],
    ..OAK
};

const FIR: Species = Species {
    size: [2.6, 1.5],
    triangles: 240,
    wood_share: 0.12,
    axiom: "F(.82) A L(.72)",
    rules: &[('A', "L(.72) F(.48) !(.8) A")],
    steps: 4,
    lean: 0.03,
    bark_color: [0x66, 0x44, 0x2e],
    aspect: 0.8,
    leaf_color: [0x2e, 0x74, 0x56],
    ..PINE
};

const PALM: Species = Species {
    size: [2.3, 2.1],
    triangles: 288,
    wood_share: 0.36,
    axiom: "F(.32)F(.32)F(.3)F(.3)F(.28)F(.26) A",
    rules: &[('A', "[&(68)L(1.1)] /(137) [&(32)L(1.1)] /(137) A")],
    steps: 6,
    crook: 2.0,
    lean: 0.65,
    radius: 0.095,
    taper: 0.9,
    roots: 1.3,
    bark: Bark::Ringed,
    bark_color: [0xa3, 0x7a, 0x4c],
    foliage: Foliage::Fronds,
    leaf_color: [0x55, 0xa3, 0x45],
    ..OAK
};

const CACTUS: Species = Species {
    size: [1.3, 0.7],
    triangles: 272,
    axiom: "F(.42) A /(180) F(.2) B F(.6)",
    rules: &[
        ('A', "[&(86)F(.22)^(45)F(.1)^(41)F(.3)] | [&(86)F(.22)^(45)F(.1)^(41)F(.42)]"),
        ('B', "[&(86)F(.21)^(45)F(.1)^(41)F(.26)] | [&(86)F(.21)^(45)F(.1)^(41)F(.16)]"),
    ],
    steps: 1,
    crook: 1.5,
    lean: 0.04,
    radius: 0.125,
    taper: 0.25,
    roots: 1.0,
    bark: Bark::Ribbed,
    bark_color: [0x55, 0x9c, 0x58],
    ..OAK
};

const DEAD: Species = Species {
    size: [1.8, 1.4],
    triangles: 208,
    axiom: "F(.32)F(.3) A F(.4)",
    rules: &[
        ('A', "[&(58)F(.3)B^(28)F(.28)B&(20)F(.26)] /(140) ^(8)F(.24) !(.86) A"),
        ('B', "[+(48)F(.18)-(25)F(.16)] | [-(48)F(.18)+(25)F(.16)] | [^(45)F(.24)]"),
    ],
    steps: 4,
    crook: 13.0,
    lean: 0.2,
    radius: 0.1,
    roots: 2.1,
    bark_color: [0x7f, 0x72, 0x66],
    ..OAK
};

impl Species {
    pub fn of(kind: TreeKind) -> Self {
        match kind {
            TreeKind::Oak => OAK,
            TreeKind::Birch => BIRCH,
            TreeKind::Willow => WILLOW,
            TreeKind::Acacia => ACACIA,
            TreeKind::Jungle => JUNGLE,
            TreeKind::Giant => GIANT,
            TreeKind::Bush => BUSH,
            TreeKind::Pine => PINE,
            TreeKind::Fir => FIR,
            TreeKind::Palm => PALM,
            TreeKind::Cactus => CACTUS,
            TreeKind::Dead => DEAD,
        }
    }

    pub fn grammar(&self) -> Grammar {
        let rules = self.rules.iter().map(|&(letter, words)| (letter, words.split('|').map(word).collect()));
        Grammar { axiom: word(self.axiom), rules: rules.collect(), steps: self.steps }
    }

    /// The word with twigs in place of its leaves.
    pub fn without_leaves(&self, leafy: &[Symbol]) -> Vec<Symbol> {
        let twigs = word(match self.foliage {
            Foliage::Balls | Foliage::Curtains => TWIGS,
            Foliage::Tiers => {
                "[&(95)F(.5)^(20)F(.4)] /(120) [&(95)F(.5)^(20)F(.4)] /(120) [&(95)F(.5)^(20)F(.4)] /(60)"
            }
            Foliage::Fronds => "[F(.3)&(35)F(.3)]",
        });
        let mut bare = Vec::new();
        for &symbol in leafy {
            match symbol {
                Symbol::Leaves(radius) => {
                    bare.push(Symbol::Scale(radius));
                    bare.extend(&twigs);
                    bare.push(Symbol::Scale(1.0 / radius));
                }
                _ => bare.push(symbol),
            }
        }
        bare
    }
}

fn word(text: &str) -> Vec<Symbol> {
    parse_word(text).expect("the built-in words are valid")
}
