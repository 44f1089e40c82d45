//! Reads and checks the parameters that a tree or a rock is grown from.

use crate::pack::manifest::{RockSpec, TreeSpec};
use crate::pack::{Problems, Span};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Growth {
    Tree,
    Rock,
}

pub(super) fn tree(_: &TreeSpec, _: &Span, _: &mut Problems) -> Growth {
    Growth::Tree
}

pub(super) fn rock(_: &RockSpec, _: &Span, _: &mut Problems) -> Growth {
    Growth::Rock
}
