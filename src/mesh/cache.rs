//! Keeps grown meshes, so that a change of theme or a reload need not grow them again.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use super::grow::grow;
use super::simplify::Lod;
use crate::appearance::Growth;

/// The largest tree takes about 140 kB with all its forms, and an ordinary one 60 kB.
const MOST_MESHES: NonZeroUsize = NonZeroUsize::new(512).unwrap();

type Meshes = LruCache<(Growth, u32), Arc<[Lod]>>;

/// The meshes that were last asked for.
pub(crate) struct GrowthCache(Mutex<Meshes>);

impl GrowthCache {
    /// In cells, with its foot at the origin. The finest form is first.
    pub fn grow(&self, growth: &Growth, seed: u32) -> Arc<[Lod]> {
        let key = (growth.clone(), seed);
        if let Some(forms) = self.meshes().get(&key) {
            return forms.clone();
        }
        // The lock is free meanwhile, so that threads can grow side by side.
        let forms = grow(growth, seed);
        self.meshes().put(key, forms.clone());
        forms
    }

    /// Takes over the meshes of another, which keeps them too.
    #[cfg(any(feature = "viewer", test))]
    pub fn adopt(&self, other: &Self) {
        let meshes = other.meshes().clone();
        *self.meshes() = meshes;
    }

    fn meshes(&self) -> MutexGuard<'_, Meshes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for GrowthCache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(MOST_MESHES)))
    }
}

impl fmt::Debug for GrowthCache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("GrowthCache").finish_non_exhaustive()
    }
}
