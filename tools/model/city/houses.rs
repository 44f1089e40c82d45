//! Buildings of each size, in the colours of each district. Their doors are in the south.

use crate::colour::{Colour, rgb};
use crate::glb::Glb;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::{block, extrusion, lathe, panel, rectangle, roof, sleeve};

const STOREY: f32 = 0.85;
/// Between a wall and the edge of its lot.
const MARGIN: f32 = 0.07;

/// Each with the colours of its walls and its roofs, and whether its timbers show.
const DISTRICTS: [(&str, Colour, Colour, bool); 7] = [
    ("red", PLASTER, TILE, true),
    ("orange", rgb(0xf3cfa8), TILE_LIGHT, true),
    ("slate", LINEN, SLATE, true),
    ("commons", rgb(0xecdcb8), STRAW_LIGHT, true),
    ("harbour", rgb(0xc48d5e), rgb(0x96573f), true),
    ("noble", rgb(0xf3dfda), rgb(0x4a6cb3), false),
    ("temple", MARBLE, rgb(0x4aa58f), false),
];

/// In cells and storeys.
#[derive(Clone, Copy)]
struct Plan {
    width: u32,
    depth: u32,
    storeys: u32,
}

pub fn add(glb: &mut Glb) {
    let plans = [
        ("cottage", 1, 1, 1),
        ("workshop", 2, 1, 1),
        ("narrow", 1, 2, 2),
        ("house", 2, 2, 2),
        ("tenement", 2, 2, 3),
        ("inn", 3, 2, 2),
        ("hall", 3, 3, 2),
        ("landmark", 4, 3, 3),
    ];
    for (name, width, depth, storeys) in plans {
        let plan = Plan { width, depth, storeys };
        let openings = plan.on_walls(Plan::openings) + plan.door();
        let timbers = plan.on_walls(Plan::timbers);
        let cornices = plan.cornices();
        for (district, walls, tiles, is_timbered) in DISTRICTS {
            let trim = if is_timbered { &timbers } else { &cornices };
            glb.add_parts(&format!("{district}_{name}"), &[&plan.shell(walls, tiles), &openings, trim]);
        }
    }
}

/// From wall to wall, across a lot of this many cells.
fn span(cells: u32) -> f32 {
    cells as f32 - 2.0 * MARGIN
}

impl Plan {
    fn eaves(self) -> f32 {
        0.15 + STOREY * self.storeys as f32
    }

    /// The ridge runs the longer way. A deep building has a tower in place of a chimney.
    fn shell(self, walls: Colour, tiles: Colour) -> Mesh {
        let (across, along) = (span(self.width.min(self.depth)), span(self.width.max(self.depth)));
        let (x, eaves, rise) = (across / 2.0, self.eaves(), 0.2 + across * 0.4);
        let gable = [[-x, -0.05], [x, -0.05], [x, eaves], [0.0, eaves + rise], [-x, eaves]];
        let body = extrusion(&gable, along, walls).bottomless().shaded(0.88, 0.0, eaves)
            + roof(across + 0.2, rise + 0.1, along + 0.13, 0.07, tiles).shaded(0.8, 0.0, rise).at(
                0.0,
                eaves - 0.11,
                0.0,
            );
        let crown = if self.depth > 2 {
            let top = eaves + rise + 0.7;
            lathe(&[[0.55, eaves], [0.55, top]], 4, walls)
                + lathe(&[[0.0, top], [0.7, top], [0.0, top + 1.4]], 4, tiles)
        } else {
            block(0.16, rise * 0.8, 0.16, STONE).bottomless().at(x * 0.35, eaves + rise * 0.4, along * 0.27)
        };
        (body + crown).turned(if self.width > self.depth { 90.0 } else { 0.0 })
    }

    /// Puts on each wall what `dress` makes for a wall of that many cells.
    fn on_walls(self, dress: fn(Self, u32) -> Mesh) -> Mesh {
        let wall = |cells: u32, across: u32| dress(self, cells).at(0.0, 0.0, span(across) / 2.0 + 0.01).around(2);
        wall(self.width, self.depth) + wall(self.depth, self.width).turned(90.0)
    }

    fn openings(self, cells: u32) -> Mesh {
        let window = |i: u32| {
            let (x, y) = (bay(i % cells, cells), 0.45 + STOREY * (i / cells) as f32);
            panel(0.26, 0.34, SLATE_DARK).painted(|_, corner| SLATE_DARK.mix(GLASS, corner.at.y * 2.0)).at(x, y, 0.0)
        };
        (0..cells * self.storeys).map(window).sum()
    }

    /// It covers the window of its bay.
    fn door(self) -> Mesh {
        let outline = [[-0.19, 0.0], [0.19, 0.0], [0.19, 0.8], [0.0, 0.88], [-0.19, 0.8]];
        extrusion(&outline, 0.06, BARK).bottomless().at(bay(self.width / 2, self.width), 0.0, span(self.depth) / 2.0)
    }

    /// A plinth, and a band of stone above each storey.
    fn cornices(self) -> Mesh {
        let band = |y: f32, height: f32, colour| {
            let ring = |y: f32, proud: f32| rectangle(span(self.width) + proud, y, span(self.depth) + proud);
            sleeve(&[ring(y, 0.05), ring(y + height, 0.05), ring(y + height + 0.02, 0.0)], colour)
        };
        band(0.0, 0.2, STONE_LIGHT)
            + (1..self.storeys).map(|storey| band(0.13 + STOREY * storey as f32, 0.06, LINEN)).sum()
    }

    fn timbers(self, cells: u32) -> Mesh {
        let length = span(cells);
        let post =
            |i: u32| panel(0.06, self.eaves(), TIMBER).at((length - 0.04) * (i as f32 / cells as f32 - 0.5), 0.0, 0.0);
        let rail = |storey: u32| panel(length, 0.06, TIMBER).at(0.0, 0.09 + STOREY * storey as f32, 0.0);
        (0..=cells).map(post).sum::<Mesh>() + (1..=self.storeys).map(rail).sum()
    }
}

/// The middle of one of a wall's bays.
fn bay(index: u32, bays: u32) -> f32 {
    span(bays) * ((index as f32 + 0.5) / bays as f32 - 0.5)
}
