//! Assembles the solver's shaders, each specialised by constants for a pack's rules.

use super::domain::Domains;
use super::tables::{Offsets, Tables};
use crate::fields::{BlockZones, Fields};
use crate::gpu::{Gpu, Shader, wgsl};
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

/// The loop iterations of one dispatch on a software driver. Mesa 22 corrupts a kernel that makes 65,535.
const SOFTWARE_ITERATIONS: usize = 60_000;
/// Fuel also bounds a dispatch's time, so a turn without loops still costs this.
const LEAST_TURN_COST: usize = 120;
/// Workgroup memory that the kernel takes beside its domains, at most.
const OTHER_WORKGROUP_BYTES: usize = 2048;
/// Where a paused block's domains start, after its control words and two words for each sector.
const SAVED_DOMAINS: usize = 2 + 2 * SECTORS;
/// Adding this, or a little more, makes any coordinate positive.
const PAST_THE_WORLD: usize = WORLD_LIMIT as usize + (1 << 20);

/// What a device offers the kernel. No tile depends on it.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub workgroup_bytes: usize,
    pub has_subgroups: bool,
    /// The loop iterations that one dispatch may make.
    pub iterations: usize,
}

impl Abilities {
    pub fn of(gpu: &Gpu) -> Self {
        // Windows resets a GPU after two seconds. By estimate, these give a workgroup 3 and 10 ms.
        let hardware_scale = if gpu.is_discrete() { 16 } else { 4 };
        Self {
            workgroup_bytes: gpu.device.limits().max_compute_workgroup_storage_size as usize,
            has_subgroups: gpu.device.features().contains(wgpu::Features::SUBGROUP),
            iterations: SOFTWARE_ITERATIONS * if gpu.is_software() { 1 } else { hardware_scale },
        }
    }

    /// Of the invocations that are in step, one passes on the signals of all.
    fn join_signals(self) -> &'static str {
        match self.has_subgroups {
            true => "fn join_signals(own: u32) -> u32 { return subgroupOr(own) * u32(subgroupMin(sector) == sector); }",
            false => "fn join_signals(own: u32) -> u32 { return own; }",
        }
    }
}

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
pub(super) fn block(rules: &Compiled, tables: &Tables, index: usize, abilities: Abilities) -> Shader {
    let component = &rules.components[index];
    let strategy = &component.strategy;
    let domains = Domains::new(component, abilities.workgroup_bytes - OTHER_WORKGROUP_BYTES);
    let costs = Costs::new(component, &domains, rules.fixes_tiles(), abilities.iterations);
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
        ("MOST_PUSHED", strategy.most_pushed.map_or(component.bits(), |most| most as usize)),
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
    let shader = common(rules, &tables.components[index]).numbers(constants).add(domains.source());
    shader
        .add(abilities.join_signals())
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
    fn new(component: &Component, domains: &Domains, fixes_tiles: bool, iterations: usize) -> Self {
        let repeat = |times: usize, body: usize| (times + 1) * (body + 1) + 1;
        let (layers, outward) = (component.slices.len(), component.outward.len());
        let widest = component.slices.iter().map(|slice| slice.bits.len()).max().unwrap_or(0);
        let look_up = domains.words + 1;
        let channels = |count: usize| if domains.needs_tables() { repeat(count, look_up) } else { 0 };
        let close = channels(component.inward.len());

        let turn = repeat(8, close + channels(outward)).max(LEAST_TURN_COST) + 1;
        let fix = if fixes_tiles { repeat(layers, repeat(16, 0)) } else { 0 };
        let reset = repeat(16, 0) + fix + repeat(7, repeat(outward, repeat(layers, 0) + look_up));
        let repair = repeat(5, repeat(5, 0));
        let collapse = repeat(16, 0) + repeat(layers, close + 4) + 2 * (component.bits() + widest.min(layers));
        let grow = if grows(component) { repeat(16, repeat(layers, 0) + 2 * (widest + 1)) + repeat(16, 0) } else { 0 };
        let round = reset + repair + collapse + grow + 1;
        let ending = 2 * repeat(8, repeat(layers, 0)) + 2 * repeat(16, 0) + 4;
        // Leaving a loop takes one pass with every lane off.
        let fuel = iterations.saturating_sub(2 * (turn + round) + ending).max(turn + 1);
        Self { turn, round, fuel }
    }
}
