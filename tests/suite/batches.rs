//! Batches that a GPU has queued, or has cut into portions, give the CPU's tiles, and `bench` tells what they cost.

use tileloom::{Rules, Stats, World};

use crate::support::{compile, gpu, meadow, small, square};

/// `None` without an adapter.
fn stats_of_same_tiles(rules: &Rules, batch_blocks: usize, side: i64) -> Option<Stats> {
    let mut world = small(rules).batch_blocks(batch_blocks).gpu(gpu()?).build().unwrap();
    let region = square(32, 32, side);
    assert!(world.generate(region).unwrap() == small(rules).build().unwrap().generate(region).unwrap());
    Some(world.stats())
}

#[test]
fn a_batch_that_is_queued_behind_paused_blocks_waits_for_them() {
    // A sweep takes about 200 rounds, which outlast a software driver's fuel.
    let rules = compile(
        "solver.ladder = ['sweep']
        [[layers]]
        name = 'ground'
        terrains = [{ name = 'grass' }, { name = 'sand', borders = [{ on = 'grass' }] }]",
    );
    for batch_blocks in [1, 4] {
        let Some(stats) = stats_of_same_tiles(&rules, batch_blocks, 96) else { return };
        // Without a pause, a block takes at most two dispatches, and a chunk one.
        let is_software = gpu().is_some_and(|gpu| gpu.is_software());
        assert!(!is_software || stats.dispatches > 2 * stats.blocks + stats.chunks, "{stats:?}");
    }
}

#[test]
fn a_batch_with_more_fixed_tiles_than_the_device_holds_is_cut_into_portions() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let layers =
        names.map(|name| format!("{{ name = '{name}', tiles = [{{ name = 'none' }}, {{ name = '{name}1' }}] }}"));
    let rules = compile(&format!(
        "layers = [{}]
        legend.X.tiles = {:?}
        prefabs = [{{ name = 'stack', cover = 0.02, rows = ['X'] }}]",
        layers.join(", "),
        names.map(|name| format!("{name}1")),
    ));
    let Some(stats) = stats_of_same_tiles(&rules, 256, 11 * 32) else { return };
    // Nothing needs solving, so one portion would take a dispatch for zones and one for composing.
    assert!(stats.blocks < 256 && stats.dispatches > 2, "{stats:?}");
}

#[test]
fn a_gpu_benchmark_counts_the_hosts_time_and_reads_back_only_when_asked() {
    let Some(gpu) = gpu() else { return };
    let mut world = World::builder(meadow()).pool_chunks(1).batch_blocks(128).gpu(gpu).build().unwrap();
    let stages = tileloom::bench::profile(&mut world, square(32, 32, 7 * 32), 49).unwrap();
    for name in ["host_serial", "host_parallel"] {
        assert!(stages.iter().any(|&(stage, seconds)| stage == name && seconds >= 0.0), "{stages:?}");
    }
    assert_eq!((world.stats().chunks, world.stats().chunks_read_back), (49, 0));
    tileloom::bench::exercise_with_readback(&mut world, square(32, 32, 64), 4).unwrap();
    assert_eq!((world.stats().chunks, world.stats().chunks_read_back), (53, 4));
}
