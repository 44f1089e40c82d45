//! Integration tests, in one binary because each binary takes long to link.
#![cfg(feature = "cli")]

mod cli;
mod laws;
mod meadow;
mod pack_errors;
mod pack_format;
mod random_rules;
mod render;
mod streaming;
mod support;
mod window;
