//! Keeps what trial solves have found, so that the same rules compile at once the next time.

use std::sync::Arc;

use twox_hash::XxHash64;

use crate::fit::Outcome;
use crate::pack::PackError;
use crate::rules::Compiled;

/// A place for what the trial solves of [`Pack::compile_with_cache`](crate::Pack::compile_with_cache) find.
///
/// It never changes a tile: a key stands for all that the trials depend on, and an entry that is damaged, or is another
/// key's, is ignored. It may forget anything. Use a new one for each build of this crate that is not a release.
pub trait FitCache {
    /// What was stored under a key, which is 32 hexadecimal digits.
    fn load(&mut self, key: &str) -> Option<Vec<u8>>;

    /// Keeps an entry, if it can.
    fn store(&mut self, key: &str, entry: &[u8]);
}

fn checksum(key: &str, body: &[u8]) -> String {
    format!("{:016x}", XxHash64::oneshot(0, &[key.as_bytes(), body].concat()))
}

/// Applies the outcome in `bundled` or in `cache`, or else has `run` find one. Also returns it as an entry.
pub(super) fn fit(
    bundled: Option<Vec<u8>>,
    mut cache: Option<&mut dyn FitCache>,
    rules: &mut Arc<Compiled>,
    run: impl FnOnce(&mut Arc<Compiled>) -> Result<Outcome, PackError>,
) -> Result<(Outcome, Vec<u8>), PackError> {
    // Trials run at the knobs' defaults, which are no part of the fingerprint.
    let knobs: Vec<_> = rules.knobs.iter().map(|knob| knob.default_value()).collect();
    let rest = format!("{} {} {knobs:?} {:?}", env!("CARGO_PKG_VERSION"), rules.generator, rules.goals);
    let inputs = [rules.fingerprint(), rest.into_bytes()].concat();
    let key = format!("{:016x}{:016x}", XxHash64::oneshot(1, &inputs), XxHash64::oneshot(2, &inputs));
    let read = |entry: Vec<u8>| {
        let (_, body) = entry.split_at_checked(16).filter(|(sum, body)| *sum == checksum(&key, body).as_bytes())?;
        Some((serde_json::from_slice::<Outcome>(body).ok().filter(|outcome| outcome.suits(rules))?, entry))
    };
    let stored = bundled.and_then(read).or_else(|| cache.as_mut()?.load(&key).and_then(read));
    if let Some(((outcome, entry), rules)) = stored.zip(Arc::get_mut(rules)) {
        outcome.apply(rules);
        return Ok((outcome, entry));
    }
    let outcome = run(rules)?;
    let body = serde_json::to_vec(&outcome).unwrap_or_default();
    let entry = [checksum(&key, &body).into_bytes(), body].concat();
    if let Some(cache) = cache {
        cache.store(&key, &entry);
    }
    Ok((outcome, entry))
}
