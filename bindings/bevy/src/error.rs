//! Tells the game what went wrong off its frame.

use bevy::prelude::*;
use tileloom::{Misfit, PackError, SaveError, WorldError};

/// A failure that no call of the game's could return. It is logged too.
///
/// If a world cannot be opened, or a theme's art cannot be loaded, the last one stays.
#[derive(Message, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TileloomError {
    /// The pack or its art cannot be used.
    #[error(transparent)]
    Pack(#[from] PackError),
    /// The world cannot be built, or its solver has stopped.
    #[error(transparent)]
    World(#[from] WorldError),
    /// The world file cannot be opened.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// A [queued pin](tileloom::World::queue_pin) was refused.
    #[error(transparent)]
    Refused(#[from] Misfit),
    /// Bevy cannot read the bundle of [`WorldSource::asset`](crate::WorldSource::asset).
    #[error("cannot read the asset `{path}`: {reason}")]
    Asset {
        /// As it was given.
        path: String,
        /// What Bevy said.
        reason: String,
    },
    /// The pack's atlas is larger than one texture.
    #[error("the pack's art does not fit in a texture of {side}×{side} pixels")]
    TooMuchArt {
        /// The longest side of a texture.
        side: u32,
    },
}

pub(crate) fn log(mut errors: MessageReader<TileloomError>) {
    for error in errors.read() {
        match error {
            // Players cause these in the normal course of a game.
            TileloomError::Refused(_) => debug!("{error}"),
            _ => error!("{error}"),
        }
    }
}
