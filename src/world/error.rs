//! What a world can refuse.

use crate::edit::Misfit;
use crate::generator::Generator;
use crate::grid::RegionError;
use crate::pack::PackError;
use crate::solve::SolveError;

/// Why a world cannot do what was asked. A contradiction among tiles is never the reason.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum WorldError {
    /// The pack has no preset of this name.
    #[error("the pack has no preset `{name}`; {advice}")]
    #[non_exhaustive]
    UnknownPreset {
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// The pack has no knob of this name.
    #[error("the pack has no knob `{name}`; {advice}")]
    #[non_exhaustive]
    UnknownKnob {
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// The pack has no field of this name.
    #[error("the pack has no field `{name}`; {advice}")]
    #[non_exhaustive]
    UnknownField {
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// The pack has no biome, or no kind of site, of this name.
    #[error("the pack has no {what} `{name}`; {advice}")]
    #[non_exhaustive]
    UnknownPlace {
        /// `biome` or `site`.
        what: &'static str,
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// A saved world took a field from a game's own noise, which a file cannot hold.
    #[error("this world's field `{name}` comes from the program that saved it, so only that can open it")]
    #[diagnostic(help("give the same noise to `WorldBuilder::field_source`"))]
    #[non_exhaustive]
    MissingSource {
        /// The field.
        name: String,
    },
    /// A saved world was asked to have another generator than its file names.
    #[error("this world was saved with generator {saved}, and would have other tiles with generator {given}")]
    #[diagnostic(help("leave the generator out, or start a new world"))]
    #[non_exhaustive]
    OtherGenerator {
        /// The file's.
        saved: Generator,
        /// The one given.
        given: Generator,
    },
    /// The flag of [`WorldBuilder::interrupt`](crate::WorldBuilder::interrupt) is set.
    #[error("interrupted")]
    Interrupted,
    /// A knob's value lies outside its range.
    #[error("the knob `{name}` cannot be {value}; its range is {} to {}", range.start(), range.end())]
    #[non_exhaustive]
    KnobRange {
        /// The knob.
        name: String,
        /// The value given.
        value: f64,
        /// The values that it takes.
        range: std::ops::RangeInclusive<f64>,
    },
    /// Neither a theme of the pack nor a folder has this name.
    #[error("the pack has no theme `{name}`, and there is no such folder; {advice}")]
    #[non_exhaustive]
    UnknownTheme {
        /// The name given.
        name: String,
        /// The likely typo, or the choices.
        advice: String,
    },
    /// A name stands for no tile, or for several.
    #[error("{reason}")]
    #[non_exhaustive]
    UnknownTile {
        /// The name given.
        name: String,
        /// What is wrong with it, with the likely typo or the choices.
        reason: String,
    },
    /// The pack cannot have this [`Level`](crate::Level).
    #[error("the level cannot be closed: {reason}")]
    #[non_exhaustive]
    Level {
        /// What is wrong with its edge or its size.
        reason: String,
    },
    /// An edit cannot take effect, and was not made.
    #[error(transparent)]
    Misfit(#[from] Box<Misfit>),
    /// A pack or a theme's folder cannot be used.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Pack(#[from] PackError),
    /// A builder's option is zero or too large, or so is a region to list.
    #[error("{option} cannot be {value}; the limit is 1 to {most}")]
    #[non_exhaustive]
    OutOfRange {
        /// The builder's method, or what else it is.
        option: &'static str,
        /// The value given.
        value: usize,
        /// The largest value allowed.
        most: usize,
    },
    /// A region would not fit in memory as one [`Map`](crate::Map).
    #[error("a region of {cells} cells is past this pack's limit of {most} cells in one map")]
    #[diagnostic(help("generate it in parts; they join exactly"))]
    #[non_exhaustive]
    TooLarge {
        /// The cells asked for.
        cells: u64,
        /// The most that a map of this pack holds.
        most: u64,
    },
    /// A region is empty or outside the world.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// The solver's threads or device failed.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Solve(#[from] SolveError),
}

impl From<std::convert::Infallible> for WorldError {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}
