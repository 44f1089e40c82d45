//! Has Cargo rebuild the crate when a built-in pack changes, which embedding a folder does not.
//!
//! `TILELOOM_NO_BUILTIN_PACKS=1` leaves the packs out. A feature could not: builds with no features have them.

fn main() {
    println!("cargo::rerun-if-changed=assets/packs");
    println!("cargo::rerun-if-env-changed=TILELOOM_NO_BUILTIN_PACKS");
    println!("cargo::rustc-check-cfg=cfg(no_builtin_packs)");
    if std::env::var_os("TILELOOM_NO_BUILTIN_PACKS").is_some_and(|value| value == "1") {
        println!("cargo::rustc-cfg=no_builtin_packs");
    }
}
