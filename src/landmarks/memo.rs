//! Keeps results that are dear to work out, for all threads.
//!
//! A thread that wants a result which another is working out waits for it. That cannot deadlock, since no result depends
//! on itself, and no other lock is held meanwhile.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

const SHARDS: usize = 32;
/// About what an entry takes in its map and its slot, besides its value.
const ENTRY_BYTES: usize = 64;

type Slot<V> = Arc<OnceLock<V>>;

/// When the young entries have used up their bytes they become the old ones, and an old one that is asked for is young
/// again. So only what has long gone unused is forgotten.
#[derive(Debug)]
// No two locks share a cache line.
#[repr(align(64))]
struct Shard<K, V> {
    young: FxHashMap<K, Slot<V>>,
    old: FxHashMap<K, Slot<V>>,
    young_bytes: usize,
}

impl<K, V> Default for Shard<K, V> {
    fn default() -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0 }
    }
}

impl<K, V> Shard<K, V> {
    /// Returns the old entries. Freeing them takes long, and needs no lock.
    fn age(&mut self) -> FxHashMap<K, Slot<V>> {
        self.young_bytes = 0;
        std::mem::replace(&mut self.old, std::mem::take(&mut self.young))
    }
}

/// Anything forgotten comes out the same again.
#[derive(Debug)]
pub(crate) struct Memo<K, V> {
    shards: Box<[Mutex<Shard<K, V>>]>,
    shard_bytes: usize,
    heap_bytes: fn(&V) -> usize,
}

impl<K: Copy + Eq + Hash, V: Clone> Memo<K, V> {
    /// It keeps about the last `bytes` that were used, and at most twice that. `heap_bytes` tells what a value points to.
    pub fn new(bytes: usize, heap_bytes: fn(&V) -> usize) -> Self {
        Self { shards: (0..SHARDS).map(|_| Mutex::default()).collect(), shard_bytes: bytes / SHARDS, heap_bytes }
    }

    /// Forgets what has not been asked for since the last call.
    pub fn age(&self) {
        for shard in &self.shards {
            let forgotten = shard.lock().unwrap_or_else(PoisonError::into_inner).age();
            drop(forgotten);
        }
    }

    pub fn recall(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        self.value(key, &self.slot(key).0, work_out).clone()
    }

    /// It leaves those that other threads have begun until last, so that threads which want the same keys share the work.
    pub fn recall_all(&self, keys: impl Iterator<Item = K>, mut work_out: impl FnMut(K) -> V) -> Vec<(K, V)> {
        let mut slots = Vec::new();
        for key in keys {
            let (slot, is_new) = self.slot(key);
            if is_new {
                self.value(key, &slot, || work_out(key));
            }
            slots.push((key, slot));
        }
        slots.into_iter().map(|(key, slot)| (key, self.value(key, &slot, || work_out(key)).clone())).collect()
    }

    fn shard(&self, key: K) -> MutexGuard<'_, Shard<K, V>> {
        // A map goes by the lowest and the highest bits.
        let index = (FxBuildHasher.hash_one(key) >> 16) as usize % SHARDS;
        self.shards[index].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also tells whether nobody had asked for it.
    fn slot(&self, key: K) -> (Slot<V>, bool) {
        let mut shard = self.shard(key);
        if let Some(slot) = shard.young.get(&key) {
            return (slot.clone(), false);
        }
        let old = shard.old.remove(&key);
        let is_new = old.is_none();
        let slot = old.unwrap_or_default();
        let forgotten = (shard.young_bytes > self.shard_bytes).then(|| shard.age());
        shard.young_bytes += ENTRY_BYTES + size_of::<V>() + slot.get().map_or(0, self.heap_bytes);
        shard.young.insert(key, slot.clone());
        drop(shard);
        drop(forgotten);
        (slot, is_new)
    }

    fn value<'a>(&self, key: K, slot: &'a Slot<V>, work_out: impl FnOnce() -> V) -> &'a V {
        slot.get_or_init(|| {
            let value = work_out();
            self.shard(key).young_bytes += (self.heap_bytes)(&value);
            value
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_is_kept_and_the_rest_is_forgotten() {
        let memo = Memo::<u32, u32>::new(1 << 20, |_| 1000);
        let mut worked_out = 0;
        for key in 0..20_000_u32 {
            for key in [key, key.saturating_sub(200), 0] {
                let work_out = || {
                    worked_out += 1;
                    key
                };
                assert_eq!(memo.recall(key, work_out), key);
            }
        }
        assert_eq!(worked_out, 20_000);
        let shards = memo.shards.iter().map(|shard| shard.lock().unwrap());
        assert!(shards.map(|shard| shard.young.len() + shard.old.len()).sum::<usize>() < 2100);

        memo.age();
        assert_eq!(memo.recall(0, || 1), 0);
        memo.age();
        assert_eq!([0, 19_999].map(|key| memo.recall(key, || 1)), [0, 1]);
    }
}
