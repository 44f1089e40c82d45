//! Finds what the fixed ring around a block allows in the cells of its edge. `ring_support` in
//! `shaders/solve/repair.wgsl` is the twin.

use super::Sources;
use super::domain::{Domain, both};
use crate::grid::BLOCK_SIDE;
use crate::rules::{Background, Component};

/// The cells along one side of the ring, with both its corners.
const RING_SIDE: usize = BLOCK_SIDE + 2;

/// For the left, right, top and bottom edge, what that side of the ring allows in each cell.
pub(super) struct Rim<const W: usize>(pub [[Domain<W>; BLOCK_SIDE]; 4]);

impl<const W: usize> Rim<W> {
    pub fn new(component: &Component, sources: &Sources, background: &Background) -> Self {
        let mut rim = [[[u32::MAX; W]; BLOCK_SIDE]; 4];
        let mut classes = vec![[0; RING_SIDE]; component.slices.len()];
        for (side, edge) in rim.iter_mut().enumerate() {
            // The axis that crosses this side, and the step along that into the block.
            let (axis, inward) = (side / 2, if side % 2 == 0 { 1 } else { -1 });
            let (mut first, mut step) = ([-1; 2], [1; 2]);
            first[axis] = if inward == 1 { -1 } else { BLOCK_SIDE as i32 };
            step[axis] = 0;
            for (layer, classes) in component.slices.iter().enumerate().zip(&mut classes) {
                sources.classes_before(background, layer, first, step, classes);
            }
            for channel in component.outward.iter().filter(|channel| channel.offset[axis] == inward) {
                let rows: &[Domain<W>] = bytemuck::cast_slice(&channel.rows);
                let mut supports: [Domain<W>; BLOCK_SIDE] = [std::array::from_fn(|word| channel.untouched[word]); _];
                for (slice, classes) in component.slices.iter().zip(&classes) {
                    for (support, &class) in
                        supports.iter_mut().zip(&classes[(1 - channel.offset[1 - axis]) as usize..])
                    {
                        let row = &rows[slice.bits.start + usize::from(class)];
                        for (sum, bits) in support.iter_mut().zip(row) {
                            *sum |= bits;
                        }
                    }
                }
                for (allowed, support) in edge.iter_mut().zip(supports) {
                    *allowed = both(*allowed, support);
                }
            }
        }
        Self(rim)
    }
}
