//! A Godot TileSet or scene.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tileloom_fuzz::import("input.tscn", bytes));
