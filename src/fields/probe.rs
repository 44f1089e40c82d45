//! Reads a field at a single cell, with the value that the solvers see there.

use super::painting::touched;
use super::sample::{NODE_STEP, add_wave, long_wave, slope, unslanted};
use super::{Fields, LATTICE_SHIFT, Lattice, ONE};
use crate::grid::Cell;
use crate::rules::Bounds;

const STEP: i32 = NODE_STEP as i32;
/// The lattice values that are kept from one question to the next.
const MOST_KEPT: usize = 1 << 16;

/// Use each with only one [`Fields`].
#[derive(Debug, Default)]
pub(crate) struct Probe(Lattice);

impl Probe {
    fn waves(&mut self, fields: &Fields, field: usize, node: Cell) -> i32 {
        if self.0.values.len() > MOST_KEPT {
            self.0 = Lattice::default();
        }
        let (mut warp, (x, y)) = ([0; 2], unslanted(fields.table.slant, node.x, node.y));
        for octave in fields.warp_octaves() {
            warp[octave.field as usize] = add_wave(warp[octave.field as usize], octave, x, y);
        }
        let (window, warped) =
            (self.0.cover(fields, node, 0, LATTICE_SHIFT), Cell::new(x, y).offset(warp[0] >> 8, warp[1] >> 8));
        let long = long_wave(&self.0.values, &window, field, node.x, node.y);
        let octaves = &fields.table.octaves[fields.octave_range(field..field + 1)];
        let value = octaves.iter().fold(long, |value, octave| add_wave(value, octave, warped.x, warped.y));
        touched(value, fields.coat.touch(field, node))
    }

    /// A field at the node that lies at or just before `cell`.
    pub fn node(&mut self, fields: &Fields, field: usize, cell: Cell) -> f64 {
        let node = Cell::new(cell.x & -STEP, cell.y & -STEP);
        let steepness = fields.slope_source(field).map_or(0, |source| {
            let [here, right, below] =
                [(0, 0), (STEP, 0), (0, STEP)].map(|(dx, dy)| self.waves(fields, source, node.offset(dx, dy)));
            slope(here, right, below)
        });
        f64::from(self.waves(fields, field, node) + steepness) / f64::from(ONE)
    }

    /// The biome at that node.
    pub fn biome(&mut self, fields: &Fields, cell: Cell) -> usize {
        let node = Cell::new(cell.x & -STEP, cell.y & -STEP);
        fields.biome(node, |field| (self.node(fields, field, node) * f64::from(ONE)) as i32)
    }

    /// The biome at the top left corner of `cell`, which takes four nodes.
    pub fn biome_at_corner(&mut self, fields: &Fields, cell: Cell) -> usize {
        fields.biome(cell, |field| (self.corner(fields, field, cell) * f64::from(ONE)) as i32)
    }

    /// A field at the top left corner of `cell`, before the jitter of its blend.
    pub fn corner(&mut self, fields: &Fields, field: usize, cell: Cell) -> f64 {
        let [tx, ty] = [cell.x, cell.y].map(|cells| f64::from(cells & (STEP - 1)) / f64::from(STEP));
        let [above, below] = [0, STEP].map(|dy| {
            let [left, right] = [0, STEP].map(|dx| self.node(fields, field, cell.offset(dx, dy)));
            left + (right - left) * tx
        });
        above + (below - above) * ty
    }

    /// How far the fields at a node lie outside `bounds`, in sum. It is zero where they fit.
    pub fn misfit(&mut self, fields: &Fields, bounds: &Bounds, cell: Cell) -> f64 {
        let outside = |&(field, [above, below]): &(usize, [f64; 2])| {
            let value = self.node(fields, field, cell);
            (above - value).max(value - below).max(0.0)
        };
        bounds.0.iter().map(outside).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pack;
    use crate::hash::fold;
    use crate::rules::wave_statistics;

    #[test]
    fn waves_have_the_spread_and_steepness_that_cover_counts_on() {
        for shift in [3, 4, 5, 6, 8, 9, 10, 11, 14] {
            let pack = format!(
                "format = 1\nid = ''\nversion = ''\nlicense = ''\nlayers = [{{ name = 'l', tiles = [{{ name = 't' }}] }}]\nfields.f.octaves.{} = 1",
                1 << shift
            );
            let rules = Pack::from_toml(&pack).unwrap().compile().unwrap();
            let fields = Fields::new(rules.compiled(), &rules.compiled().presets[0], &1.into(), &Default::default());
            let (mut probe, mut squares, step) = (Probe::default(), [0.0; 2], 1 << (shift.max(6) - 6));
            for index in 0..4000 {
                let cell = Cell::new(fold(0, index) as i32 >> 8, fold(1, index) as i32 >> 8);
                let [here, next] = [0, step].map(|dx| probe.corner(&fields, 0, cell.offset(dx, 0)));
                let rise = (next - here) * f64::from(1 << shift) / f64::from(step);
                squares = [squares[0] + here * here, squares[1] + rise * rise];
            }
            let found = squares.map(|sum| (sum / 4000.0).sqrt());
            let ratios = [0, 1].map(|index| found[index] / wave_statistics(shift)[index]);
            assert!(ratios.iter().all(|ratio| (0.95..1.05).contains(ratio)), "{shift}: {found:?}");
        }
    }
}
