//! Solves a chunk that lies wholly in one zone, to learn what that zone is like.

use super::{Block, Sources, compose, solve_block};
use crate::fields::NO_STAMP;
use crate::grid::Chunk;
use crate::solve::{ChunkTiles, Settings};

/// The background may show at its rim.
pub(crate) fn chunk_of_zone(settings: &Settings, zone: u16) -> ChunkTiles {
    let chunk = Chunk::new(0, 0);
    let mut block = Block::new(&settings.rules);
    block.zones.fill(zone);
    // Where ways and rooms are planned all over, a biome is never seen without them.
    let (rules, roles) =
        (&settings.rules, settings.with_landmarks(|landmarks| landmarks.connectivity_stamps(chunk.block_origin())));
    for (own, stamp) in block.zones.iter_mut().zip(roles.into_iter().flatten()) {
        *own = rules
            .zone(rules.zone_parts(zone).0, (stamp != NO_STAMP).then_some(stamp.into()).or(rules.zone_parts(zone).1));
    }
    solve_block(settings, &Sources { chunk, blocks: [None; 9] }, &mut block, &mut ());
    compose(settings, &Sources { chunk, blocks: std::array::from_fn(|index| (index == 4).then_some(&block)) })
}
