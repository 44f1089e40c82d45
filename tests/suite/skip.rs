//! Skips a test that lacks an adapter or a display. The library's own tests share this file.

use std::sync::OnceLock;

use super::{Gpu, GpuError};

use std::io::Write;

/// What was `found`, or else `None` after saying why the test is skipped. Under `CI=true` it fails instead.
pub fn or_skip<T>(found: Result<T, impl std::fmt::Display>) -> Option<T> {
    let skip = |why| {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        assert!(
            !std::env::var("CI").is_ok_and(|value| value == "true"),
            "{test} cannot run, and CI skips nothing: {why}"
        );
        // `eprintln!` would be captured, and a passing test's output is never shown.
        std::io::stderr().write_all(format!("SKIPPED {test}: {why}\n").as_bytes()).unwrap();
    };
    found.map_err(skip).ok()
}

/// One device for all tests: some drivers crash when devices come and go on several threads.
pub fn gpu() -> Option<Gpu> {
    static GPU: OnceLock<Result<Gpu, GpuError>> = OnceLock::new();
    or_skip(GPU.get_or_init(Gpu::request).clone())
}
