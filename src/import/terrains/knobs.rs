//! Writes the knobs of an import: `size`, and the share of each terrain.

use toml_edit::{Array, Table, value};

use super::family::rounded;
use super::plan::{Level, PATCH};
use super::stamps::{RECTANGLE, Stamps};
use crate::import::draft::Names;
use crate::import::toml_style::{insert_dotted, section};

pub(super) fn write(levels: &[Level], stamps: &Stamps) -> Table {
    let (mut knobs, mut names) = (Table::new(), Names::default());
    knobs.set_implicit(true);
    let mut patches = Array::new();
    for level in levels {
        let regions = level.families.iter().flat_map(|family| &family.regions[1..]);
        patches.extend(regions.filter(|region| !region.continues).map(|region| level.terrain(region.color)));
    }
    let mut size = section(
        "The usual width of a patch, in cells. Each further knob is the share of a colour, with all within it.",
    );
    size["range"] = value(Array::from_iter([2, 1000]));
    size["default"] = value(if patches.is_empty() { RECTANGLE[0] } else { PATCH });
    size["scales"] = value(true);
    if !patches.is_empty() {
        size["patch"] = value(patches);
    }
    knobs[&names.unique("size")] = size.into();

    for (index, level) in levels.iter().enumerate() {
        let stamp =
            |color: u8| stamps.rectangles.iter().find(|(key, _)| *key == (index, color)).map(|(_, stamp)| stamp);
        let share = |default: f64| {
            let mut knob = section("");
            knob["range"] = value(Array::from_iter([0, 1]));
            knob["default"] = value(rounded(default));
            knob
        };
        let mut own = std::collections::BTreeMap::new();
        for family in level.families.iter().filter(|family| family.size() > 1) {
            for region in &family.regions[1..] {
                own.entry(region.color).or_insert(share(region.share))["cover"] = value(level.terrain(region.color));
            }
            let mut left = family.own_share(0);
            let on_root = family.rectangles.iter().filter(|kind| kind.on == family.root());
            left *= 1.0 - on_root.clone().map(|kind| kind.cover).sum::<f64>();
            let root = own.entry(family.root()).or_insert(share(left));
            if family.regions.len() > 1 {
                root["cover"] = value(level.terrain(family.root()));
            }
            for (kind, stamp) in on_root.filter_map(|kind| Some((kind, stamp(kind.color)?))) {
                insert_dotted(root, &["rectangles"], stamp, rounded(-kind.cover / (1.0 - left)));
            }
        }
        for kind in level.families.iter().flat_map(|family| &family.rectangles) {
            if let Some(stamp) = stamp(kind.color) {
                insert_dotted(own.entry(kind.color).or_insert(share(kind.cover)), &["rectangles"], stamp, 1);
            }
        }
        // The share of nothing, in an upper layer, is of no use.
        for (color, knob) in own.into_iter().filter(|&(color, _)| index == 0 || Some(color) != level.root) {
            knobs[&names.unique(level.layer.color_name(color))] = knob.into();
        }
    }
    knobs
}
