//! Integration tests, in one binary because each binary takes long to link.
#![cfg(feature = "cli")]

mod cli;
mod fields;
mod landmarks;
mod laws;
mod meadow;
mod overworld;
mod pack_errors;
mod pack_format;
mod random_rules;
mod render;
mod scatter;
mod streaming;
mod support;
mod themes;
mod window;
