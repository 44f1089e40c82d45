//! Samples the fields over one block, each only when it is first asked for. `shaders/solve/zones.wgsl` is the twin.
//!
//! The loops here are plain ones over whole arrays, which the compiler turns into vector code.

use super::painting::touched;
use super::sample::{NODE_STEP, add_wave, long_wave_grid, slope, unslanted};
use super::{Fields, LEVELS, ONE, Octave, Window};
use crate::grid::{BLOCK_SIDE, Cell};
use crate::hash::{SPREAD, fold};
use crate::rules::MAX_FIELDS;
use crate::simd::dispatch;

/// Entries in a row of a block's corners: those along a side, rounded up to whole nodes.
pub(crate) const ZONE_STRIDE: usize = BLOCK_SIDE + NODE_STEP;
/// How far a block samples its fields from its top left corner: one node past its last, for slopes.
pub(crate) const BLOCK_SPAN: u32 = ZONE_STRIDE as u32;
/// Nodes along that span.
pub(super) const NODES: usize = ZONE_STRIDE / NODE_STEP + 1;
/// Entries in all the rows of corners. Nothing reads those past a row's last corner.
pub(super) const CORNERS: usize = ZONE_STRIDE * (BLOCK_SIDE + 1);
/// The corners of a row, rounded up to whole vectors.
const PADDED_ROW: usize = ZONE_STRIDE.next_multiple_of(16);

pub(super) type Nodes = [i32; NODES * NODES];

/// The jitter of one field at a corner whose hash is `h`. It is at most twice `blend`, either way.
#[inline(always)]
pub(super) fn jitter(h: u32, field: usize, blend: i32) -> i32 {
    ((h.wrapping_mul(SPREAD.wrapping_mul(2 * field as u32 + 1)) as i32 >> 16) * blend) >> 14
}

#[inline(always)]
pub(super) fn level(value: i32) -> i32 {
    ((value + ONE) >> 6).clamp(0, LEVELS as i32 - 1)
}

struct Sampled {
    nodes: Nodes,
    /// No corner has a lower or a higher level.
    extremes: [i16; 2],
    /// Empty until they are needed.
    levels: Vec<i16>,
}

pub(super) struct BlockLevels<'a> {
    fields: &'a Fields,
    lattice: &'a [i32],
    window: &'a Window,
    touches: Option<&'a [Nodes; MAX_FIELDS]>,
    origin: Cell,
    /// Where the short waves are sampled for each node, along both axes.
    places: Option<[Nodes; 2]>,
    sampled: [Option<Sampled>; MAX_FIELDS],
}

impl<'a> BlockLevels<'a> {
    pub fn new(
        fields: &'a Fields,
        lattice: &'a [i32],
        window: &'a Window,
        touches: Option<&'a [Nodes; MAX_FIELDS]>,
        origin: Cell,
    ) -> Self {
        Self { fields, lattice, window, touches, origin, places: None, sampled: [const { None }; _] }
    }

    pub fn is_sampled(&self, field: usize) -> bool {
        self.sampled[field].is_some()
    }

    /// Levels between which those of all corners lie.
    pub fn extremes(&mut self, field: usize) -> [i16; 2] {
        self.sample(field).extremes
    }

    /// A field's level at each corner, row by row.
    pub fn at_corners(&mut self, field: usize) -> &[i16] {
        let (table, origin) = (&self.fields.table, self.origin);
        let Sampled { nodes, levels, .. } = self.sample(field);
        if levels.is_empty() {
            levels.resize(CORNERS + PADDED_ROW, 0);
            dispatch(
                #[inline(always)]
                || interpolate(nodes, levels, origin, table.blend_key, field, table.blends[field]),
            );
        }
        &levels[..CORNERS]
    }

    fn sample(&mut self, field: usize) -> &mut Sampled {
        if !self.is_sampled(field) {
            let mut nodes = self.waves(field);
            if let Some(source) = self.fields.slope_source(field) {
                let source = &self.sample(source).nodes;
                for node in 0..NODES * (NODES - 1) {
                    nodes[node] += slope(source[node], source[node + 1], source[node + NODES]);
                }
            }
            // The last row and column only serve slopes.
            let own = nodes.as_chunks::<NODES>().0[..NODES - 1].iter().flat_map(|row| &row[..NODES - 1]);
            let [lowest, highest] = own.fold([i32::MAX, i32::MIN], |[low, high], &own| [low.min(own), high.max(own)]);
            let reach = 2 * self.fields.table.blends[field].abs();
            let extremes = [lowest - reach, highest + reach].map(|value| level(value) as i16);
            self.sampled[field] = Some(Sampled { nodes, extremes, levels: Vec::new() });
        }
        self.sampled[field].as_mut().expect("it was just sampled")
    }

    fn waves(&mut self, field: usize) -> Nodes {
        let Self { fields, lattice, window, origin, .. } = *self;
        let mut nodes = [0; _];
        long_wave_grid::<NODES>(lattice, window, field, origin, &mut nodes);
        let octaves = &fields.table.octaves[fields.octave_range(field..field + 1)];
        if !octaves.is_empty() {
            let places = self.places.get_or_insert_with(|| warped_places(fields, origin));
            for octave in octaves {
                add_waves(&mut nodes, octave, places);
            }
        }
        for (value, &touch) in nodes.iter_mut().zip(self.touches.map_or(&[][..], |touches| &touches[field])) {
            *value = touched(*value, touch);
        }
        nodes
    }
}

fn warped_places(fields: &Fields, origin: Cell) -> [Nodes; 2] {
    let (mut places, mut warp) = ([[0; _]; 2], [[0; _]; 2]);
    let [xs, ys] = &mut places;
    for (node, (x, y)) in xs.iter_mut().zip(ys).enumerate() {
        let cell = origin.offset((node % NODES * NODE_STEP) as i32, (node / NODES * NODE_STEP) as i32);
        (*x, *y) = unslanted(fields.table.slant, cell.x, cell.y);
    }
    for octave in fields.warp_octaves() {
        add_waves(&mut warp[octave.field as usize], octave, &places);
    }
    for (place, warp) in places.as_flattened_mut().iter_mut().zip(warp.as_flattened()) {
        *place += warp >> 8;
    }
    places
}

fn add_waves(sums: &mut Nodes, octave: &Octave, [xs, ys]: &[Nodes; 2]) {
    dispatch(
        #[inline(always)]
        || {
            let (octave, mut own) = (*octave, *sums);
            for node in 0..NODES * NODES {
                own[node] = add_wave(own[node], &octave, xs[node], ys[node]);
            }
            *sums = own;
        },
    );
}

/// `levels` has room for a whole padded row at the end.
#[inline(always)]
fn interpolate(nodes: &Nodes, levels: &mut [i16], origin: Cell, blend_key: u32, field: usize, blend: i32) {
    // Four times the values along each row of nodes.
    let mut rows = [[0; PADDED_ROW]; NODES];
    for (row, nodes) in rows.iter_mut().zip(nodes.as_chunks::<NODES>().0) {
        for (four, [left, right]) in row.as_chunks_mut::<NODE_STEP>().0.iter_mut().zip(nodes.array_windows()) {
            *four = [4 * left, 3 * left + right, 2 * (left + right), left + 3 * right];
        }
    }
    for y in 0..=BLOCK_SIDE {
        let (above, below, ty) = (&rows[y / NODE_STEP], &rows[y / NODE_STEP + 1], (y % NODE_STEP) as i32);
        let mut values = [0; PADDED_ROW];
        for x in 0..PADDED_ROW {
            values[x] = (4 * above[x] + (below[x] - above[x]) * ty) >> 4;
        }
        if blend != 0 {
            let row_key = fold(blend_key, (origin.y + y as i32) as u32);
            for (x, value) in values.iter_mut().enumerate() {
                *value += jitter(fold(row_key, (origin.x + x as i32) as u32), field, blend);
            }
        }
        for (own, &value) in levels[y * ZONE_STRIDE..][..PADDED_ROW].iter_mut().zip(&values) {
            *own = level(value) as i16;
        }
    }
}
