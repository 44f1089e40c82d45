//! Reads a field at a single cell, with the value that the solvers see there.

use super::painting::touched;
use super::sample::{NODE_STEP, add_wave, long_wave, slope, unslanted};
use super::{Fields, LATTICE_SHIFT, Lattice, ONE, Window};
use crate::grid::Cell;
use crate::rules::{Bounds, MAX_FIELDS};

const STEP: i32 = NODE_STEP as i32;
/// The lattice values that are kept from one question to the next.
const MOST_KEPT: usize = 1 << 17;
/// Nodes along the side of a square that is sampled at once. That takes about as long as three lone nodes.
const SQUARE_NODES: usize = 4;
const NODES: usize = SQUARE_NODES * SQUARE_NODES;
const SQUARE_CELLS: i32 = SQUARE_NODES as i32 * STEP;
/// Squares that are this many apart take each other's place.
const KEPT_ACROSS: usize = 32;

/// A field's waves at the nodes of a square, row by row.
#[derive(Clone, Copy, Debug, Default)]
struct Square {
    first: Cell,
    /// A bit for each value.
    known: u16,
    values: [i32; NODES],
}

/// Use each with only one [`Fields`].
#[derive(Debug, Default)]
pub(crate) struct Probe {
    lattice: Lattice,
    /// For each field. They are empty until it is asked for.
    squares: [Vec<Square>; MAX_FIELDS],
    last_nodes: [Cell; MAX_FIELDS],
}

/// A field's waves at `N` nodes of a square, from `first` on. `points` are the nine of the lattice that they blend.
#[inline(always)]
fn sample<const N: usize>(fields: &Fields, field: usize, points: &[i32; 9], first: Cell) -> [i32; N] {
    const WINDOW: Window = Window { x: 0, y: 0, shift: LATTICE_SHIFT, side: 3, start: 0 };
    let within = |cells: i32| cells & ((1 << LATTICE_SHIFT) - 1);
    let (mut values, mut xs, mut ys, mut warp) = ([0; N], [0; N], [0; N], [[0; N]; 2]);
    for node in 0..N {
        let Cell { x, y } =
            first.offset(node as i32 % SQUARE_NODES as i32 * STEP, node as i32 / SQUARE_NODES as i32 * STEP);
        values[node] = long_wave(points, &WINDOW, 0, within(x), within(y));
        (xs[node], ys[node]) = unslanted(fields.table.slant, x, y);
    }
    for &octave in fields.warp_octaves() {
        for (node, value) in warp[octave.field as usize].iter_mut().enumerate() {
            *value = add_wave(*value, &octave, xs[node], ys[node]);
        }
    }
    for &octave in &fields.table.octaves[fields.octave_range(field..field + 1)] {
        for (node, value) in values.iter_mut().enumerate() {
            *value = add_wave(*value, &octave, xs[node] + (warp[0][node] >> 8), ys[node] + (warp[1][node] >> 8));
        }
    }
    values
}

impl Probe {
    #[inline]
    fn waves(&mut self, fields: &Fields, field: usize, node: Cell) -> i32 {
        let first = Cell::new(node.x & -SQUARE_CELLS, node.y & -SQUARE_CELLS);
        let [column, row] = [node.x, node.y].map(|cells| cells as usize / NODE_STEP);
        let slot = row / SQUARE_NODES % KEPT_ACROSS * KEPT_ACROSS + column / SQUARE_NODES % KEPT_ACROSS;
        let index = row % SQUARE_NODES * SQUARE_NODES + column % SQUARE_NODES;
        let value = match self.squares[field].get(slot) {
            Some(square) if square.first == first && square.known >> index & 1 != 0 => square.values[index],
            _ => self.work_out(fields, field, node, [slot, index]),
        };
        self.last_nodes[field] = node;
        if fields.coat.is_blank() { value } else { touched(value, fields.coat.touch(field, node)) }
    }

    /// Who walks from node to node will want the rest of the square too.
    #[inline(never)]
    fn work_out(&mut self, fields: &Fields, field: usize, node: Cell, [slot, index]: [usize; 2]) -> i32 {
        if self.lattice.values.len() > MOST_KEPT {
            self.lattice = Lattice::default();
        }
        let start = self.lattice.cover(fields, node, 0, LATTICE_SHIFT).start as usize;
        let points = &self.lattice.values[start..].as_chunks().0[field];
        self.squares[field].resize(KEPT_ACROSS * KEPT_ACROSS, Square::default());
        let square = &mut self.squares[field][slot];
        let first = Cell::new(node.x & -SQUARE_CELLS, node.y & -SQUARE_CELLS);
        if self.last_nodes[field].distance(node) <= NODE_STEP as u32 {
            let values = crate::simd::dispatch(
                #[inline(always)]
                || sample(fields, field, points, first),
            );
            *square = Square { first, known: u16::MAX, values };
        } else {
            square.known = if square.first == first { square.known } else { 0 } | 1 << index;
            square.first = first;
            [square.values[index]] = sample(fields, field, points, node);
        }
        square.values[index]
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

    /// The zone at that node, without the stamps of landmarks or the jitter of a blend.
    #[cfg(feature = "mesh")]
    pub fn zone(&mut self, fields: &Fields, cell: Cell) -> u16 {
        fields.zone(cell, |field| (self.node(fields, field, cell) * f64::from(ONE)) as i32)
    }

    /// The biome at the top left corner of `cell`, which takes four nodes.
    pub fn biome_at_corner(&mut self, fields: &Fields, cell: Cell) -> usize {
        fields.biome(cell, |field| (self.corner(fields, field, cell) * f64::from(ONE)).floor() as i32)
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

    /// Whether the [`misfit`](Self::misfit) is zero, for less work.
    pub fn fits(&mut self, fields: &Fields, bounds: &Bounds, cell: Cell) -> bool {
        bounds.0.iter().all(|&(field, [above, below])| (above..=below).contains(&self.node(fields, field, cell)))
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
