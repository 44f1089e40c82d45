//! Reads a pack's grid from its topology and cell size.

use std::ops::RangeInclusive;

use toml::Spanned;

use crate::grid::{Form, Grid};
use crate::pack::Problems;
use crate::pack::manifest::{Manifest, Topology};

const DEFAULT_CELL_PIXELS: u32 = 32;
const MAX_CELL_PIXELS: u32 = 256;
const MAX_ASPECT: u32 = 8;

pub(super) fn read(manifest: &Manifest, problems: &mut Problems) -> Grid {
    let topology = manifest.topology.as_ref().map_or(Topology::Square, |own| *own.get_ref());
    // Rows are shifted by half a box, which has to be whole pixels. From tip to tip, a hex may have any length.
    let even = if topology == Topology::Square { 1 } else { 2 };
    let tip_to_tip = usize::from(!manifest.flat_top);
    let step = |axis| if topology == Topology::Hex && axis == tip_to_tip { 1 } else { even };
    let mut length = |key, given: &Option<Spanned<u32>>, default: u32, range: RangeInclusive<u32>, step| {
        let Some(pixels) = given else { return default.next_multiple_of(even).min(*range.end()) };
        if !range.contains(pixels.get_ref()) || !pixels.get_ref().is_multiple_of(step) {
            let fix = format!(
                "the limit is {} to {}{}",
                range.start(),
                range.end(),
                if step == 2 { ", and even" } else { "" }
            );
            problems.add(pixels.span(), format!("{key} cannot be {pixels}"), fix);
        }
        (*pixels.get_ref()).clamp(*range.start(), *range.end())
    };
    let width = length("cell_pixels", &manifest.cell_pixels, DEFAULT_CELL_PIXELS, step(0)..=MAX_CELL_PIXELS, step(0));
    let regular = match topology {
        Topology::Square => width.div_ceil(1 + u32::from(manifest.isometric)),
        Topology::Hex if !manifest.flat_top => width * 8 / 7,
        Topology::Hex | Topology::Triangle => width * 7 / 8,
    };
    let pixels = [width, length("cell_height", &manifest.cell_height, regular, step(1)..=MAX_CELL_PIXELS, step(1))];
    let tall = pixels[tip_to_tip];
    let mut side = length("hex_side", &manifest.hex_side, tall / 2, 0..=tall, 1);
    // Each tip has to be whole pixels too.
    if topology == Topology::Hex && !(tall - side).is_multiple_of(2) {
        match &manifest.hex_side {
            Some(given) => problems.add(
                given.span(),
                format!("hex_side cannot be {given}"),
                format!("make it {}, as the {tall} pixels from tip to tip are", ["even", "odd"][tall as usize % 2]),
            ),
            None => side += 1,
        }
    }
    if let Some(own) =
        manifest.cell_height.as_ref().filter(|_| width.max(pixels[1]) > MAX_ASPECT * width.min(pixels[1]))
    {
        problems.add(
            own.span(),
            format!("a cell cannot be {width}×{} pixels", pixels[1]),
            format!("the limit is {MAX_ASPECT} to 1"),
        );
    }
    let keys = [
        ("isometric", manifest.isometric, Topology::Square),
        ("flat_top", manifest.flat_top, Topology::Hex),
        ("hex_side", manifest.hex_side.is_some(), Topology::Hex),
    ];
    for (key, ..) in keys.into_iter().filter(|&(_, is_given, own)| is_given && own != topology) {
        let place = manifest.topology.as_ref().map_or(manifest.id.span(), Spanned::span);
        problems.add(
            place,
            format!("`{key}` does not go with this pack's topology"),
            "remove it, or change `topology`",
        );
    }
    let form = match topology {
        Topology::Square if manifest.isometric => Form::Isometric,
        Topology::Square => Form::Square,
        Topology::Hex => Form::Hex { is_flat: manifest.flat_top, side },
        Topology::Triangle => Form::Triangle,
    };
    Grid { pixels, form }
}
