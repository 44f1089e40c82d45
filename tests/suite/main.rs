//! Integration tests, in one binary because each binary takes long to link.
#![cfg(feature = "cli")]

mod built_in;
mod cli;
mod connect;
mod diagnose;
mod embedding;
mod export;
mod export_files;
mod export_images;
mod extends;
#[cfg(target_os = "linux")]
mod faults;
mod fields;
mod fixtures;
mod frozen;
mod grids;
mod hashes;
mod hosts;
mod images;
mod import_errors;
mod import_maps;
mod import_mxgmn;
mod import_wang;
mod landmarks;
mod laws;
mod layout;
mod meadow;
mod overworld;
mod pack_errors;
mod pack_format;
mod painting;
mod pins;
mod random_rules;
mod render;
mod scatter;
mod startup;
mod streaming;
mod support;
mod text;
mod themes;
mod weights;
mod window;
mod world_files;
