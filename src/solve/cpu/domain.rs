//! A cell's domain: a bit for each class of each layer, in `W` words.

use crate::rules::Component;

pub(super) type Domain<const W: usize> = [u32; W];

#[inline(always)]
pub(super) fn both<const W: usize>(a: Domain<W>, b: Domain<W>) -> Domain<W> {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
pub(super) fn same<const W: usize>(a: &Domain<W>, b: &Domain<W>) -> bool {
    (0..W).fold(0, |bits, word| bits | (a[word] ^ b[word])) == 0
}

#[inline(always)]
pub(super) fn count<const W: usize>(domain: &Domain<W>) -> u32 {
    domain.iter().map(|word| word.count_ones()).sum()
}

/// The lowest bit of a domain that is not empty.
#[inline(always)]
pub(super) fn first<const W: usize>(domain: &Domain<W>) -> usize {
    let word = domain.iter().position(|&word| word != 0).unwrap_or(0);
    word * 32 + domain[word].trailing_zeros() as usize
}

/// Calls `visit` with each bit, in rising order.
#[inline(always)]
pub(super) fn each<const W: usize>(domain: &Domain<W>, mut visit: impl FnMut(usize)) {
    for (word, mut bits) in domain.iter().copied().enumerate() {
        while bits != 0 {
            visit(word * 32 + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// `N` support tables side by side: for each byte of a domain, for each of its values, `N` domains.
#[derive(Clone, Copy)]
pub(super) struct Table<'a, const W: usize, const N: usize>(&'a [[[[Domain<W>; N]; 256]; 4]; W]);

impl<'a, const W: usize, const N: usize> Table<'a, W, N> {
    pub fn new(words: &'a [u32]) -> Self {
        Self(&bytemuck::cast_slice(words)[0])
    }

    /// What each table allows beside `domain`.
    #[inline(always)]
    pub fn support(self, domain: &Domain<W>) -> [Domain<W>; N] {
        let mut support = [[0; W]; N];
        // With two words, looking up an empty one costs less than the branch that would skip it.
        for (word, tables) in self.0.iter().enumerate().filter(|(word, _)| *word < 2 || domain[*word] != 0) {
            for (table, byte) in tables.iter().zip(domain[word].to_le_bytes()) {
                let entry = table[usize::from(byte)].as_flattened();
                support.as_flattened_mut().iter_mut().zip(entry).for_each(|(sum, bits)| *sum |= bits);
            }
        }
        support
    }
}

/// Where the layers lie in a domain. Arithmetic with carries then tests all of them at once.
#[derive(Clone, Copy)]
pub(super) struct Layout<const W: usize> {
    pub all: Domain<W>,
    /// Each layer's first bit.
    lowest: Domain<W>,
    /// Each layer's last bit.
    highest: Domain<W>,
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
        }
    }

    /// Whether some layer has no class left. Adding ones to a layer's lower bits carries into its
    /// highest exactly when one of them is set.
    #[inline(always)]
    pub fn is_dead(&self, domain: &Domain<W>) -> bool {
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
        let (mut borrow, mut rest) = (0, 0);
        for (word, &bits) in domain.iter().enumerate() {
            let difference = u64::from(bits).wrapping_sub(u64::from(self.lowest[word]) + borrow);
            rest |= difference as u32 & bits;
            borrow = difference >> 63;
        }
        rest != 0
    }
}
