//! Has Cargo rebuild the crate when a built-in pack changes, which embedding a folder does not.

fn main() {
    println!("cargo::rerun-if-changed=assets/packs");
}
