//! Keeps one thread's results for the squares that it has last been near, with no lock and no hashing.

use super::Square;

/// Squares that are `SIDE` apart take each other's place.
#[derive(Debug)]
pub(super) struct Recent<V, const SIDE: usize>(Vec<Option<(Square, V)>>);

impl<V, const SIDE: usize> Default for Recent<V, SIDE> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Clone, const SIDE: usize> Recent<V, SIDE> {
    fn index(square: Square) -> usize {
        square.1 as usize % SIDE * SIDE + square.0 as usize % SIDE
    }

    #[inline]
    pub fn get(&self, square: Square) -> Option<&V> {
        self.0.get(Self::index(square))?.as_ref().filter(|(own, _)| *own == square).map(|(_, value)| value)
    }

    pub fn insert(&mut self, square: Square, value: V) {
        if self.0.is_empty() {
            self.0.resize(SIDE * SIDE, None);
        }
        self.0[Self::index(square)] = Some((square, value));
    }
}
