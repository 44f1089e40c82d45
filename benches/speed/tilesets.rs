//! Tilesets and bitmaps from anywhere, beside the `wfc` crate on the same pairs and weights.

use std::num::NonZeroU32;
use std::time::Instant;

use direction::{CardinalDirection, CardinalDirectionTable};
use rand::SeedableRng;
use tileloom::{CHUNK_SIDE, Pack, Rules, World};
use wfc::wrap::WrapNone;
use wfc::{Context, GlobalStats, PatternDescription, PatternTable, RunBorrow, Size, Wave};

use crate::measure::{median, rate, square};
use crate::{ROUNDS, Result};

/// For a tileset, the size at which the peer is fastest. It fails more and more often on larger maps.
const TILESET_SIDE: u32 = 32;
/// The usual size for the overlapping model.
const BITMAP_SIDE: u32 = 48;
/// The peer goes on for this long in each turn, or up to ten times as long until it has finished a map.
const PEER_SECONDS: f64 = 3.0;
const CHUNKS: usize = 4096;

pub fn compare(path: &str) -> Result {
    let rules = Pack::open(path)?.compile()?;
    let (stats, mut world) = (peer_rules(&rules)?, World::builder(rules.clone()).preset("plain").threads(1).build()?);
    let side = if path.ends_with(".png") { BITMAP_SIDE } else { TILESET_SIDE };
    let turn = |round| Ok((peer_rate(&stats, side, round as u64), rate(&mut world, CHUNKS)?.chunks_per_second));
    let turns = (0..ROUNDS).map(turn).collect::<Result<Vec<_>>>()?;
    let theirs = median(turns.iter().map(|(peer, _)| peer.maps_per_second));
    let solved: usize = turns.iter().map(|(peer, _)| peer.solved).sum();
    let attempts: usize = turns.iter().map(|(peer, _)| peer.attempts).sum();
    let chunks_in_map = (f64::from(side) / f64::from(CHUNK_SIDE)).powi(2);
    let ratio = median(turns.iter().map(|(peer, own)| own / peer.maps_per_second / chunks_in_map));
    let (own, stats) = (median(turns.iter().map(|(_, own)| *own)), world.stats());
    println!(
        "{}: {own:.0} chunks/s on one thread, with {} of {} blocks fallen back",
        rules.id(),
        stats.fallback_blocks,
        stats.blocks
    );
    println!(
        "  wfc: {theirs:.1} maps/s at {side}×{side}, with {solved} of {attempts} attempts solved; tileloom makes {ratio:.1}× the cells"
    );
    let stages = tileloom::bench::profile(&mut world, square(CHUNKS), CHUNKS)?;
    let stages: Vec<_> =
        stages.iter().map(|(stage, seconds)| format!("{stage} {:.1}", seconds * 1e6 / CHUNKS as f64)).collect();
    println!("  µs a chunk: {}", stages.join(", "));
    Ok(())
}

fn peer_rules(rules: &Rules) -> Result<GlobalStats> {
    let layer = rules.layers().next().filter(|_| rules.layers().len() == 1).ok_or("the peer solves only one layer")?;
    let mut allowed = vec![CardinalDirectionTable::<Vec<u32>>::default(); rules.tiles(layer).len()];
    for link in rules.links() {
        let forward = if link.offset == [1, 0] { CardinalDirection::East } else { CardinalDirection::South };
        for [a, b] in link.pairs {
            allowed[a.index()][forward].push(b.index() as u32);
            allowed[b.index()][forward.opposite()].push(a.index() as u32);
        }
    }
    let weight = |tile| NonZeroU32::new((rules.tile_weight(tile) * 1000.0).round() as u32);
    let patterns =
        rules.tiles(layer).zip(allowed).map(|(tile, allowed)| PatternDescription::new(weight(tile), allowed));
    Ok(GlobalStats::new(PatternTable::from_vec(patterns.collect())))
}

struct PeerRate {
    /// Only finished ones count.
    maps_per_second: f64,
    solved: usize,
    attempts: usize,
}

/// The peer keeps its memory between attempts.
fn peer_rate(stats: &GlobalStats, side: u32, seed: u64) -> PeerRate {
    let (mut random, mut wave, mut context) =
        (rand::rngs::StdRng::seed_from_u64(seed), Wave::new(Size::new(side, side)), Context::new());
    let (start, mut solved, mut attempts) = (Instant::now(), 0, 0);
    while start.elapsed().as_secs_f64() < PEER_SECONDS * if solved == 0 { 10.0 } else { 1.0 } {
        let result = RunBorrow::new_wrap(&mut context, &mut wave, stats, WrapNone, &mut random).collapse(&mut random);
        solved += usize::from(result.is_ok());
        attempts += 1;
    }
    PeerRate { maps_per_second: solved as f64 / start.elapsed().as_secs_f64(), solved, attempts }
}
