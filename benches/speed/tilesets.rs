//! Tilesets from anywhere, beside the `wfc` crate on the same pairs and weights.

use std::num::NonZeroU32;
use std::time::Instant;

use direction::{CardinalDirection, CardinalDirectionTable};
use rand::SeedableRng;
use tileloom::{Pack, Rules, World};
use wfc::wrap::WrapNone;
use wfc::{Context, GlobalStats, PatternDescription, PatternTable, RunBorrow, Size, Wave};

use crate::measure::{median, rate, square};
use crate::{ROUNDS, Result};

/// The size at which the peer is fastest. It fails more and more often on larger maps.
const SIDE: u32 = 32;
const PEER_ATTEMPTS: usize = 300;
const CHUNKS: usize = 4096;

pub fn compare(path: &str) -> Result {
    let rules = Pack::open(path)?.compile()?;
    let (stats, mut world) = (peer_rules(&rules)?, World::builder(rules.clone()).preset("plain").threads(1).build()?);
    let turn = |round| Ok((peer_rate(&stats, round as u64), rate(&mut world, CHUNKS)?.chunks_per_second));
    let turns = (0..ROUNDS).map(turn).collect::<Result<Vec<_>>>()?;
    let (theirs, solved) =
        (median(turns.iter().map(|turn| turn.0.0)), turns.iter().map(|turn| turn.0.1).sum::<usize>());
    let (own, ratio) = (median(turns.iter().map(|turn| turn.1)), median(turns.iter().map(|turn| turn.1 / turn.0.0)));
    let (attempts, stats) = (ROUNDS * PEER_ATTEMPTS, world.stats());
    println!(
        "{}: {own:.0} chunks/s on one thread, with {} of {} blocks fallen back",
        rules.id(),
        stats.fallback_blocks,
        stats.blocks
    );
    println!("  wfc: {theirs:.0} maps/s, with {solved} of {attempts} attempts solved; tileloom is {ratio:.1}×");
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

/// Finished maps a second, and how many there were. The peer keeps its memory between attempts.
fn peer_rate(stats: &GlobalStats, seed: u64) -> (f64, usize) {
    let (mut random, mut wave, mut context) =
        (rand::rngs::StdRng::seed_from_u64(seed), Wave::new(Size::new(SIDE, SIDE)), Context::new());
    let start = Instant::now();
    let attempt = |_: &usize| {
        RunBorrow::new_wrap(&mut context, &mut wave, stats, WrapNone, &mut random).collapse(&mut random).is_ok()
    };
    let solved = (0..PEER_ATTEMPTS).filter(attempt).count();
    (solved as f64 / start.elapsed().as_secs_f64(), solved)
}
