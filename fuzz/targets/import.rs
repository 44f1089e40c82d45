//! A Tiled tileset or map, or an mxgmn tileset. The importer tells them apart by their content.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tileloom_fuzz::import("pipes.xml", bytes));
