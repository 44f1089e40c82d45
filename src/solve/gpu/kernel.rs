//! Assembles the solver's shaders, each specialised by constants for a pack's rules.

use super::tables::{Offsets, Tables};
use crate::fields::{BlockZones, Fields};
use crate::gpu::{Shader, wgsl};
use crate::grid::{BLOCK_CELLS, WORLD_LIMIT};
use crate::landmarks::FREE;
use crate::rules::{Compiled, Component, Order, SPOT_PERIOD};
use crate::solve::{
    MAX_REPAIR_RADIUS, NO_SLOT, SCATTER_GAP, SECTORS, SECTORS_ACROSS, WEIGHTLESS_REPAIR_PERIOD, chunk_len,
};

/// How far a component of a block has got.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    New,
    Paused,
    Solved,
    FellBack,
}

/// The loop iterations that one dispatch may make. Mesa 22 corrupts a kernel that makes 65,535;
/// on hardware the same bound keeps a dispatch far below the time at which Windows resets a GPU.
const MOST_ITERATIONS: usize = 60_000;
/// Where a paused block's domains start, after its control words and two words for each sector.
const SAVED_DOMAINS: usize = 2 + 2 * SECTORS;
/// Adding this, or a little more, makes any coordinate positive.
const PAST_THE_WORLD: usize = WORLD_LIMIT as usize + (1 << 20);

pub(super) fn block_words(rules: &Compiled) -> usize {
    size_of::<BlockZones>() / 4 + rules.planes() * BLOCK_CELLS / 2
}

pub(super) fn scratch_words(rules: &Compiled) -> usize {
    SAVED_DOMAINS + BLOCK_CELLS * rules.components.iter().map(|component| component.words).max().unwrap_or(0)
}

fn common(rules: &Compiled, offsets: &Offsets) -> Shader {
    let constants = [
        ("NO_SLOT", NO_SLOT as usize),
        ("ZONE_WORDS", size_of::<BlockZones>() / 4),
        ("BLOCK_WORDS", block_words(rules)),
        ("CHUNK_WORDS", chunk_len(rules) / 2),
        ("SCRATCH_WORDS", scratch_words(rules)),
        ("LAYERS", rules.layers.len()),
        ("TILES", rules.tiles.len()),
        ("COMPONENTS", rules.components.len()),
        ("FIXES_TILES", rules.fixes_tiles().into()),
        ("FREE", FREE.into()),
        ("HAS_SPOTS", rules.layers.iter().any(|layer| layer.spots.is_some()).into()),
        ("SPOT_PERIOD", SPOT_PERIOD),
        ("FOLLOWS", rules.layers.iter().any(|layer| layer.follows).into()),
    ];
    let shader = offsets.iter().fold(Fields::shader().numbers(constants), |shader, &offset| shader.numbers([offset]));
    shader.add(wgsl!("solve/bindings")).add(wgsl!("solve/sources"))
}

/// The kernels before and after solving: `block_zones` and `compose`.
pub(super) fn outer(rules: &Compiled, tables: &Tables) -> Shader {
    common(rules, &tables.shared).add(wgsl!("solve/zones")).add(wgsl!("solve/compose"))
}

/// The kernel `solve_block` for one component.
pub(super) fn block(rules: &Compiled, tables: &Tables, index: usize) -> Shader {
    let component = &rules.components[index];
    let (strategy, costs) = (&component.strategy, Costs::new(component, rules.fixes_tiles()));
    let constants = [
        ("COMPONENT", index),
        ("WORDS", component.words),
        ("BITS", component.bits()),
        ("SLICES", component.slices.len()),
        ("OUTWARD", component.outward.len()),
        ("INWARD", component.inward.len()),
        ("SHADES", component.shades()),
        ("FORCED", rules.is_forced(component).into()),
        ("CLOSES_AT_ONCE", component.closes_at_once().into()),
        ("PERIOD_X", strategy.background.period[0]),
        ("PERIOD_Y", strategy.background.period[1]),
        ("PERIODS_AWAY", PAST_THE_WORLD.next_multiple_of(strategy.background.period.iter().product())),
        ("ROUNDS", strategy.rounds as usize),
        ("ATTEMPTS", if strategy.rounds == 0 { 0 } else { strategy.ladder.len() }),
        ("STRICT_ATTEMPTS", strategy.strict_attempts()),
        ("LADDER", packed(strategy.ladder_for(false))),
        ("PLAIN_LADDER", packed(strategy.ladder_for(true))),
        ("GROWS", grows(component).into()),
        ("MANY_STARTS", strategy.has_many_starts.into()),
        ("AVOIDS_WEIGHTLESS", component.weighted.is_some().into()),
        ("WEIGHTLESS_REPAIR_PERIOD", WEIGHTLESS_REPAIR_PERIOD as usize),
        ("ORDER_GROW", Order::Grow as usize),
        ("ORDER_LATTICE", Order::Lattice as usize),
        ("ORDER_SCATTER", Order::Scatter as usize),
        ("ORDER_SWEEP", Order::Sweep as usize),
        ("MARK_NEW", Mark::New as usize),
        ("MARK_PAUSED", Mark::Paused as usize),
        ("MARK_SOLVED", Mark::Solved as usize),
        ("MARK_FELL_BACK", Mark::FellBack as usize),
        ("SECTORS", SECTORS),
        ("SECTORS_ACROSS", SECTORS_ACROSS),
        ("SCATTER_GAP", SCATTER_GAP),
        ("MAX_REPAIR_RADIUS", MAX_REPAIR_RADIUS as usize),
        ("SAVED_DOMAINS", SAVED_DOMAINS),
        ("TURN_COST", costs.turn),
        ("ROUND_COST", costs.round),
        ("FUEL", costs.fuel),
    ];
    let shader = common(rules, &tables.components[index]).numbers(constants).add(super::domain::source(component));
    shader
        .add(wgsl!("solve/block"))
        .add(wgsl!("solve/propagate"))
        .add(wgsl!("solve/repair"))
        .add(wgsl!("solve/collapse"))
}

/// Two bits for each attempt, from the lowest up.
fn packed(ladder: &[Order]) -> usize {
    ladder.iter().rev().fold(0, |packed, &order| packed << 2 | order as usize)
}

/// Whether any preset needs the code for that order.
fn grows(component: &Component) -> bool {
    [false, true].into_iter().any(|is_plain| component.strategy.ladder_for(is_plain).contains(&Order::Grow))
}

/// Upper bounds on loop iterations, as Mesa counts them: a loop costs its longest lane's passes
/// and two more, even inside a branch that is not taken.
struct Costs {
    turn: usize,
    round: usize,
    /// What is left for turns and rounds, such that one more of each and the ending still fit.
    fuel: usize,
}

impl Costs {
    fn new(component: &Component, fixes_tiles: bool) -> Self {
        let repeat = |times: usize, body: usize| (times + 1) * (body + 1) + 1;
        let (layers, outward) = (component.slices.len(), component.outward.len());
        let widest = component.slices.iter().map(|slice| slice.bits.len()).max().unwrap_or(0);
        let look_up = component.words + 1;
        let close = repeat(component.inward.len(), look_up);

        let turn = repeat(8, close + repeat(outward, look_up)) + 1;
        let fix = if fixes_tiles { repeat(layers, repeat(16, 0)) } else { 0 };
        let reset = repeat(16, 0) + fix + repeat(7, repeat(outward, repeat(layers, 0) + look_up));
        let repair = repeat(5, repeat(5, 0));
        let collapse = repeat(16, 0) + repeat(layers, close + 4) + 2 * (component.bits() + widest.min(layers));
        let grow = if grows(component) { repeat(16, repeat(layers, 0) + 2 * (widest + 1)) } else { 0 };
        let round = reset + repair + collapse + grow + 1;
        let ending = 2 * repeat(8, repeat(layers, 0)) + 2 * repeat(16, 0) + 4;
        // Leaving a loop takes one pass with every lane off.
        let fuel = MOST_ITERATIONS.saturating_sub(2 * (turn + round) + ending).max(turn + 1);
        Self { turn, round, fuel }
    }
}
