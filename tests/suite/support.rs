//! What the tests share.

use std::process::{Command, Output};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

#[path = "skip.rs"]
mod skip;

pub use skip::{gpu, or_skip};
use tileloom::{Cell, Generator, Gpu, GpuError, Map, Pack, Region, Rules, World, WorldBuilder};

pub const HEADER: &str = "format = 1\nid = \"test\"\nversion = \"1\"\nlicense = \"CC0-1.0\"\n";

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn meadow() -> Rules {
    static RULES: OnceLock<Rules> = OnceLock::new();
    RULES.get_or_init(|| Pack::builtin("meadow").unwrap().compile().unwrap()).clone()
}

pub fn overworld() -> Rules {
    static RULES: OnceLock<Rules> = OnceLock::new();
    RULES.get_or_init(|| Pack::builtin("overworld").unwrap().compile().unwrap()).clone()
}

/// A region from the CPU solver, which the GPU must match if there is one.
pub fn on_both_solvers(builder: impl Fn() -> WorldBuilder, region: Region) -> Map {
    let map = builder().build().unwrap().generate(region).unwrap();
    if let Some(gpu) = gpu() {
        assert!(builder().gpu(gpu).build().unwrap().generate(region).unwrap() == map, "the solvers disagree");
    }
    map
}

/// Compiles a manifest, less its header.
pub fn compile(body: &str) -> Rules {
    compile_for(Generator::default(), body)
}

pub fn compile_for(generator: Generator, body: &str) -> Rules {
    Pack::from_toml(&format!("{HEADER}{body}"))
        .and_then(|pack| pack.generator(generator).compile())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Why a manifest, less its header, does not compile.
pub fn refusal(body: &str) -> String {
    Pack::from_toml(&format!("{HEADER}{body}")).and_then(|pack| pack.compile()).unwrap_err().to_string()
}

/// The messages of what `check` finds in a pack's default world.
pub fn findings(rules: &Rules) -> Vec<String> {
    let found = tileloom::check::diagnose(&mut small(rules).build().unwrap()).unwrap();
    found.findings.into_iter().map(|finding| finding.message).collect()
}

/// The cells that can be reached from `start` through those that `passes`.
pub fn reachable(map: &Map, start: Cell, passes: impl Fn(tileloom::Stack) -> bool) -> std::collections::HashSet<Cell> {
    let (mut reached, mut next) = (std::collections::HashSet::new(), vec![start]);
    while let Some(cell) = next.pop() {
        if map.tile(cell).is_some_and(&passes) && reached.insert(cell) {
            next.extend(map.rules().grid().neighbours(cell, tileloom::Half::Whole).map(|(other, _)| other));
        }
    }
    reached
}

/// A builder whose pool is small, for tests that only generate.
pub fn small(rules: &Rules) -> WorldBuilder {
    World::builder(rules.clone()).pool_chunks(64).batch_blocks(64)
}

pub fn square(x: i64, y: i64, side: i64) -> Region {
    Region::new(x, y, side, side).unwrap()
}

/// The name of the tile in a layer of a cell.
pub fn name(map: &Map, layer: usize, cell: Cell) -> Option<&str> {
    map.tile(cell)?.names().nth(layer)
}

/// The cells whose tiles differ between two maps of one region.
pub fn changed(a: &Map, b: &Map) -> Vec<Cell> {
    a.region().cells().filter(|&cell| a.tile(cell).unwrap().tiles().ne(b.tile(cell).unwrap().tiles())).collect()
}

/// Whether every cell of a map is resident in a world, with the same tiles.
pub fn is_streamed(world: &World, map: &Map) -> bool {
    map.region()
        .cells()
        .all(|cell| world.tile(cell).is_some_and(|stack| stack.tiles().eq(map.tile(cell).unwrap().tiles())))
}

/// Checks a map against [`Rules::links`], which are as authored.
pub fn obeys_links(map: &Map) -> bool {
    map.rules().links().into_iter().all(|link| {
        let allowed = std::collections::HashSet::<_>::from_iter(link.pairs);
        map.region().cells().all(|cell| {
            let other = map.tile(Cell::new(cell.x + link.offset[0], cell.y + link.offset[1]));
            other.is_none_or(|other| allowed.contains(&[map.tile(cell).unwrap().get(link.a), other.get(link.b)]))
        })
    })
}

/// The share of a map's cells whose tile in `layer` has a name that starts with `prefix`.
pub fn cover(map: &Map, layer: &str, prefix: &str) -> f64 {
    let tiles = map.layer(map.rules().layer(layer).unwrap());
    tiles.iter().filter(|&&tile| map.rules().tile_name(tile).starts_with(prefix)).count() as f64 / tiles.len() as f64
}

/// The binary, with no display, set to run in `folder`.
pub fn command(folder: &std::path::Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tileloom"));
    command.args(arguments.split_whitespace()).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("TILELOOM_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    command
}

/// Exit status, stdout and stderr.
pub fn run(command: &mut Command) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code().unwrap_or(-1), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

/// Like [`in_own_process`], for a test that opens and loses devices.
pub fn is_alone() -> bool {
    std::env::var_os(CHILD_MARK).is_some() || gpu().is_some() && in_own_process()
}

const CHILD_MARK: &str = "TILELOOM_TEST_ALONE";

/// Runs the calling test again in a process of its own. Returns whether this is that one.
pub fn in_own_process() -> bool {
    let is_child = std::env::var_os(CHILD_MARK).is_some();
    if !is_child {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let (status, out, err) =
            run(command.args(["--exact", std::thread::current().name().unwrap()]).env(CHILD_MARK, "1"));
        assert!(status == 0 && out.contains("1 passed"), "{out}{err}");
    }
    is_child
}

/// What the binary shows in a terminal, which util-linux's `script` gives it.
#[cfg(target_os = "linux")]
pub fn in_terminal(folder: &std::path::Path, arguments: &str) -> Option<String> {
    let mut script = Command::new("script");
    script.args(["-qc", &format!("\"$BINARY\" {arguments}"), "/dev/null"]).current_dir(folder);
    let ran = script.env("BINARY", env!("CARGO_BIN_EXE_tileloom")).env("TERM", "xterm").output();
    Some(String::from_utf8(or_skip(ran.map_err(|error| format!("no script: {error}")))?.stdout).unwrap())
}

/// The mean difference between two pictures' bytes.
pub fn difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
