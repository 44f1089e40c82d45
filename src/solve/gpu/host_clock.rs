//! Measures what feeding a device costs the host, for benchmarks.

/// The CPU time of this thread so far, in seconds. A browser has no such clock.
pub(super) fn thread_seconds() -> f64 {
    #[cfg(not(target_family = "wasm"))]
    return cpu_time::ThreadTime::try_now().map_or(0.0, |time| time.as_duration().as_secs_f64());
    #[cfg(target_family = "wasm")]
    0.0
}

/// Counts the CPU time of the thread that drives a world, while it is on.
#[derive(Default)]
pub(super) struct HostClock {
    /// The reading from which time is yet to be counted.
    start: Option<f64>,
}

impl HostClock {
    pub fn new(is_on: bool) -> Self {
        Self { start: is_on.then(thread_seconds) }
    }

    pub fn is_on(&self) -> bool {
        self.start.is_some()
    }

    /// Leaves out the time of some work, which is the driver's.
    pub fn without<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let Some(start) = &mut self.start else { return work() };
        *start -= thread_seconds();
        let result = work();
        *start += thread_seconds();
        result
    }

    /// The seconds since it was last asked.
    pub fn lap(&mut self) -> Option<f64> {
        let (start, now) = (self.start?, thread_seconds());
        self.start = Some(now);
        Some(now - start)
    }
}
