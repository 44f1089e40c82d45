//! A cell's domain: a bit for each class of each layer, in `W` words.
//!
//! The hottest loops are plain ones, since a debug build does not inline iterator adapters.

use bytemuck::pod_read_unaligned;
use pulp::Simd;

use crate::rules::{Component, FAN_ENTRIES};

pub(super) type Domain<const W: usize> = [u32; W];

#[inline(always)]
pub(super) fn both<const W: usize>(a: Domain<W>, b: Domain<W>) -> Domain<W> {
    let mut both = a;
    for word in 0..W {
        both[word] &= b[word];
    }
    both
}

#[inline(always)]
pub(super) fn same<const W: usize>(a: &Domain<W>, b: &Domain<W>) -> bool {
    let mut differences = 0;
    for index in 0..W.div_ceil(2) {
        differences |= pair(a, index) ^ pair(b, index);
    }
    differences == 0
}

/// Two words of a domain, or its only one.
#[inline(always)]
fn pair<const W: usize>(domain: &Domain<W>, index: usize) -> u64 {
    if W == 1 { domain[0].into() } else { u64::from(domain[2 * index]) | u64::from(domain[2 * index + 1]) << 32 }
}

#[inline(always)]
pub(super) fn count<const W: usize>(domain: &Domain<W>) -> u32 {
    let mut count = 0;
    for index in 0..W.div_ceil(2) {
        count += pair(domain, index).count_ones();
    }
    count
}

/// A number that mostly differs between domains.
#[inline(always)]
pub(super) fn digest<const W: usize>(domain: &Domain<W>) -> u64 {
    (0..W.div_ceil(2)).fold(0, |sum, index| sum ^ pair(domain, index).rotate_left(7 * index as u32))
}

/// A bit for each pair of words that is not empty.
#[inline(always)]
fn occupied<const W: usize>(domain: &Domain<W>) -> u32 {
    let mut occupied = 0;
    for index in 0..W.div_ceil(2) {
        occupied |= u32::from(pair(domain, index) != 0) << index;
    }
    occupied
}

/// The bit of a domain that has just one.
#[inline(always)]
pub(super) fn only<const W: usize>(domain: &Domain<W>) -> usize {
    if W > 2 {
        let index = occupied(domain).trailing_zeros() as usize % W.div_ceil(2);
        return 64 * index + pair(domain, index).trailing_zeros() as usize;
    }
    // A power of two is exact as a float, whose exponent vector instructions can find. That of 0 loses to any other.
    let biased = |word: usize| ((domain[word] as i32 as f32).to_bits() >> 23 & 0xff) + 32 * word as u32;
    biased(0).max(biased(W - 1)).wrapping_sub(127) as usize
}

/// The bits of a domain, in rising order. A loop over them has one branch, however many words there are.
pub(super) struct Bits<'a, const W: usize> {
    domain: &'a Domain<W>,
    /// The pairs of words that have bits left, and those of the first such pair that are not yet given.
    occupied: u32,
    unseen: u64,
}

#[inline(always)]
pub(super) fn bits<const W: usize>(domain: &Domain<W>) -> Bits<'_, W> {
    Bits { domain, occupied: occupied(domain), unseen: if W <= 2 { pair(domain, 0) } else { u64::MAX } }
}

impl<const W: usize> Iterator for Bits<'_, W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if W <= 2 {
            let bit = (self.unseen != 0).then_some(self.unseen.trailing_zeros() as usize);
            self.unseen &= self.unseen.wrapping_sub(1);
            return bit;
        }
        if self.occupied == 0 {
            return None;
        }
        let index = self.occupied.trailing_zeros() as usize % W.div_ceil(2);
        let own = pair(self.domain, index) & self.unseen;
        let rest = own & own.wrapping_sub(1);
        self.occupied &= self.occupied - u32::from(rest == 0);
        self.unseen = rest | u64::from(rest == 0).wrapping_neg();
        Some(64 * index + own.trailing_zeros() as usize)
    }
}

/// Adds the bits of `more`, by vectors, or else 64 at a time if there are too few for one.
#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut [u32], more: &[u32]) {
    if size_of_val(sum) < size_of::<S::u64s>() {
        add_vectors(pulp::Scalar, sum, more)
    } else {
        add_vectors(simd, sum, more)
    }
}

#[inline(always)]
fn add_vectors<S: Simd>(simd: S, sum: &mut [u32], more: &[u32]) {
    let (sum, more) = (bytemuck::cast_slice_mut::<_, u8>(sum), bytemuck::cast_slice::<_, u8>(more));
    let width = size_of::<S::u64s>();
    for start in (0..sum.len() / width).map(|index| index * width) {
        let both =
            simd.or_u64s(pod_read_unaligned(&sum[start..][..width]), pod_read_unaligned(&more[start..][..width]));
        sum[start..][..width].copy_from_slice(bytemuck::bytes_of(&both));
    }
}

/// What the links between the layers of a cell allow in it, or a link that is not in the fan allows beside it.
#[derive(Clone, Copy)]
pub(super) struct Table<'a, const W: usize>(&'a [[[Domain<W>; 256]; 4]; W]);

impl<'a, const W: usize> Table<'a, W> {
    pub fn new(words: &'a [u32]) -> Self {
        Self(&bytemuck::cast_slice(words)[0])
    }

    #[inline(always)]
    pub fn support(self, domain: &Domain<W>) -> Domain<W> {
        let mut support = [0; W];
        for (word, tables) in self.0.iter().enumerate() {
            // With two words, looking up an empty one costs less than the branch that would skip it.
            if word < 2 || domain[word] != 0 {
                for (table, byte) in tables.iter().zip(domain[word].to_le_bytes()) {
                    for (sum, bits) in support.iter_mut().zip(&table[usize::from(byte)]) {
                        *sum |= bits;
                    }
                }
            }
        }
        support
    }
}

/// What a domain allows on the four sides of its cell.
#[derive(Clone, Copy)]
pub(super) struct Fan<'a, const W: usize> {
    table: &'a [[[[Domain<W>; 4]; FAN_ENTRIES]; 4]; W],
    rows: &'a [[Domain<W>; 4]],
    /// Those of a domain that hold any class.
    bytes: usize,
}

impl<'a, const W: usize> Fan<'a, W> {
    pub fn new(component: &'a Component) -> Self {
        Self {
            table: &bytemuck::cast_slice(&component.fan_table)[0],
            rows: bytemuck::cast_slice(&component.fan_rows),
            bytes: component.bits().div_ceil(8),
        }
    }

    #[inline(always)]
    pub fn support(self, simd: impl Simd, domain: &Domain<W>) -> [Domain<W>; 4] {
        let entry = |byte: usize| {
            self.table[byte / 4][byte % 4][(domain[byte / 4] >> (8 * (byte % 4)) & 0xff) as usize].as_flattened()
        };
        // The entries of the first byte carry the layers that a side leaves alone.
        let mut support = self.table[0][0][domain[0] as usize & 0xff];
        if W <= 4 {
            // The test goes the same way for every cell.
            for byte in 1..4 * W {
                if byte > 2 * W && byte >= self.bytes {
                    break;
                }
                add(simd, support.as_flattened_mut(), entry(byte));
            }
        } else if count(domain) as usize <= 4 * W {
            // A wide table does not fit in a cache, and its rows do.
            for bit in bits(domain) {
                add(simd, support.as_flattened_mut(), self.rows[bit].as_flattened());
            }
        } else {
            for byte in 1..self.bytes.min(4 * W) {
                add(simd, support.as_flattened_mut(), entry(byte));
            }
        }
        support
    }
}

/// Leaves only what `support` has in a domain, and says whether that changed it.
#[inline(always)]
pub(super) fn narrow<const W: usize, S: Simd>(simd: S, domain: &mut Domain<W>, support: &Domain<W>) -> bool {
    let width = size_of::<S::u64s>();
    if W == 1 {
        let before = std::mem::replace(domain, both(*domain, *support));
        return before[0] != domain[0];
    }
    if 4 * W < width { narrow_vectors(pulp::Scalar, domain, support) } else { narrow_vectors(simd, domain, support) }
}

#[inline(always)]
fn narrow_vectors<const W: usize, S: Simd>(simd: S, domain: &mut Domain<W>, support: &Domain<W>) -> bool {
    let width = size_of::<S::u64s>();
    let (domain, support) = (bytemuck::bytes_of_mut(domain), bytemuck::bytes_of(support));
    let mut lost = simd.splat_u64s(0);
    for start in (0..4 * W / width).map(|index| index * width) {
        let before = pod_read_unaligned(&domain[start..][..width]);
        let after = simd.and_u64s(before, pod_read_unaligned(&support[start..][..width]));
        domain[start..][..width].copy_from_slice(bytemuck::bytes_of(&after));
        lost = simd.or_u64s(lost, simd.xor_u64s(before, after));
    }
    bytemuck::cast_slice::<_, u64>(&[lost]).iter().fold(0, |any, bits| any | bits) != 0
}

/// Where the layers lie in a domain. Arithmetic with carries then tests all of them at once.
#[derive(Clone, Copy)]
pub(super) struct Layout<const W: usize> {
    pub all: Domain<W>,
    /// Each layer's first bit.
    lowest: Domain<W>,
    /// Each layer's last bit.
    highest: Domain<W>,
    /// Then no carries are needed.
    has_one_layer: bool,
}

pub(super) fn from_bits<const W: usize>(bits: impl IntoIterator<Item = usize>) -> Domain<W> {
    let mut domain = [0; W];
    bits.into_iter().for_each(|bit| domain[bit / 32 % W] |= 1 << (bit % 32));
    domain
}

impl<const W: usize> Layout<W> {
    pub fn new(component: &Component) -> Self {
        Self {
            all: from_bits(0..component.bits()),
            lowest: from_bits(component.slices.iter().map(|slice| slice.bits.start)),
            highest: from_bits(component.slices.iter().map(|slice| slice.bits.end - 1)),
            has_one_layer: component.slices.len() == 1,
        }
    }

    /// Whether some layer has no class left. Adding ones to a layer's lower bits carries into its
    /// highest exactly when one of them is set.
    #[inline(always)]
    pub fn is_dead(&self, domain: &Domain<W>) -> bool {
        if W > 1 && self.has_one_layer {
            return same(domain, &[0; W]);
        }
        let (mut carry, mut missing) = (0, 0);
        for (word, &bits) in domain.iter().enumerate() {
            let lower = self.all[word] & !self.highest[word];
            let sum = u64::from(bits & lower) + u64::from(lower) + carry;
            missing |= !(sum as u32 | bits) & self.highest[word];
            carry = sum >> 32;
        }
        missing != 0
    }

    /// For a living domain, whether some layer has a choice left. Taking one from each layer
    /// clears its lowest bit.
    #[inline(always)]
    pub fn is_open(&self, domain: &Domain<W>) -> bool {
        if W > 1 && self.has_one_layer {
            return count(domain) > 1;
        }
        let (mut borrow, mut rest) = (0, 0);
        for (word, &bits) in domain.iter().enumerate() {
            let difference = u64::from(bits).wrapping_sub(u64::from(self.lowest[word]) + borrow);
            rest |= difference as u32 & bits;
            borrow = difference >> 63;
        }
        rest != 0
    }
}
