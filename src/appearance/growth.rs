//! Reads and checks the parameters that a tree or a rock is grown from. One that is `None` is left to its kind.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use toml::Spanned;

use super::grammar::{self, Grammar};
use super::sprite;
use crate::pack::manifest::{RockKind, RockSpec, TreeKind, TreeSpec};
use crate::pack::{Problems, Span};

/// In cells, as is the next.
const TREE_SIZES: RangeInclusive<f64> = 0.05..=24.0;
const ROCK_SIZES: RangeInclusive<f64> = 0.02..=24.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Growth {
    Tree(Tree),
    Rock(Rock),
}

// No number in it is NaN.
impl Eq for Growth {}

impl Hash for Growth {
    /// Floats have no hash, and the rest tells most growths apart.
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Tree(tree) => (tree.kind, tree.bark, tree.leaves, tree.fruit, tree.blossom).hash(state),
            Self::Rock(rock) => (rock.kind, rock.color, rock.moss, rock.ore).hash(state),
        }
    }
}

/// In cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub height: Option<f32>,
    pub width: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tree {
    pub kind: TreeKind,
    pub size: Size,
    /// A factor on the thickness of its wood.
    pub trunk: f32,
    pub lean: Option<f32>,
    pub bark: Option<[u8; 3]>,
    pub leaves: Option<[u8; 3]>,
    pub is_bare: bool,
    pub fruit: Option<[u8; 3]>,
    pub blossom: Option<[u8; 3]>,
    /// The share of what faces up that is white.
    pub snow: f32,
    pub grammar: Option<Grammar>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rock {
    pub kind: RockKind,
    pub size: Size,
    pub color: Option<[u8; 3]>,
    pub roughness: f32,
    /// The share of what faces up that is white.
    pub snow: f32,
    pub moss: Option<[u8; 3]>,
    pub ore: Option<[u8; 3]>,
}

pub(super) fn tree(spec: &TreeSpec, span: &Span, problems: &mut Problems) -> Growth {
    Growth::Tree(Tree {
        kind: spec.kind,
        size: Size {
            height: number("a tree's height", &spec.height, TREE_SIZES, problems),
            width: number("a tree's width", &spec.width, TREE_SIZES, problems),
        },
        trunk: number("trunk", &spec.trunk, 0.25..=3.0, problems).unwrap_or(1.0),
        lean: number("lean", &spec.lean, 0.0..=1.0, problems),
        bark: color(&spec.bark, problems),
        leaves: color(&spec.leaves, problems),
        is_bare: spec.bare,
        fruit: color(&spec.fruit, problems),
        blossom: color(&spec.blossom, problems),
        snow: number("snow", &spec.snow, 0.0..=1.0, problems).unwrap_or(0.0),
        grammar: grammar::read(spec, span, problems),
    })
}

pub(super) fn rock(spec: &RockSpec, problems: &mut Problems) -> Growth {
    Growth::Rock(Rock {
        kind: spec.kind,
        size: Size {
            height: number("a rock's height", &spec.height, ROCK_SIZES, problems),
            width: number("a rock's width", &spec.width, ROCK_SIZES, problems),
        },
        color: color(&spec.color, problems),
        roughness: number("roughness", &spec.roughness, 0.0..=1.0, problems).unwrap_or(0.5),
        snow: number("snow", &spec.snow, 0.0..=1.0, problems).unwrap_or(0.0),
        moss: color(&spec.moss, problems),
        ore: color(&spec.ore, problems),
    })
}

fn number(
    what: &str,
    value: &Option<Spanned<f64>>,
    range: RangeInclusive<f64>,
    problems: &mut Problems,
) -> Option<f32> {
    value.as_ref().map(|value| problems.within(what, value, range) as f32)
}

fn color(text: &Option<Spanned<String>>, problems: &mut Problems) -> Option<[u8; 3]> {
    let text = text.as_ref()?;
    let [red, green, blue, _] = sprite::color(text.get_ref(), text.span(), problems);
    Some([red, green, blue])
}
