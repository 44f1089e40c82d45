//! The corners of a block that each of its zones has, as bits.

use super::cells::bits;
use crate::fields::{BlockZones, ZONE_STRIDE};
use crate::grid::BLOCK_SIDE;
use crate::simd::{dispatch, mask};

/// A bit for each corner of a block's cells, row by row.
pub(super) type Corners = [u64; BLOCK_SIDE + 1];

pub(crate) struct ZoneMasks(Vec<(u16, Corners)>);

impl ZoneMasks {
    /// The rules have `count` zones.
    pub(super) fn new(zones: &BlockZones, count: usize) -> Self {
        const UNSEEN: u16 = u16::MAX;
        let (mut masks, mut positions) = (Vec::<(u16, Corners)>::with_capacity(16), vec![UNSEEN; count]);
        dispatch(
            #[inline(always)]
            || {
                for (y, row) in zones.as_chunks::<ZONE_STRIDE>().0[..=BLOCK_SIDE].iter().enumerate() {
                    let mut before = 0;
                    for last in bits(mask::<BLOCK_SIDE>(|x| row[x] != row[x + 1]) | 1 << BLOCK_SIDE) {
                        let position = &mut positions[usize::from(row[last])];
                        if *position == UNSEEN {
                            *position = masks.len() as u16;
                            masks.push((row[last], [0; _]));
                        }
                        let so_far = (2 << last) - 1;
                        masks[usize::from(*position)].1[y] |= so_far & !before;
                        before = so_far;
                    }
                }
            },
        );
        Self(masks)
    }

    /// Joins each zone with those that are `alike` to one component.
    pub(super) fn merged(&self, alike: &[u16]) -> Vec<(u16, Corners)> {
        let mut merged = Vec::<(u16, Corners)>::with_capacity(self.0.len());
        for (zone, corners) in &self.0 {
            let first = alike[usize::from(*zone)];
            match merged.iter_mut().find(|(own, _)| *own == first) {
                Some((_, joined)) => {
                    for y in 0..BLOCK_SIDE + 1 {
                        joined[y] |= corners[y];
                    }
                }
                None => merged.push((first, *corners)),
            }
        }
        merged
    }
}
