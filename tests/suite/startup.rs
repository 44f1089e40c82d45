//! A GPU that fails or is slow gives way to the CPU, and a long wait is announced.

use std::time::Duration;

use tileloom::{Gpu, GpuError, SolveError};

use crate::support::{gpu, is_alone, meadow, small, square};
#[cfg(unix)]
use crate::{fixtures::Folder, support::HEADER, support::command, support::run};

#[test]
fn the_cpu_takes_over_from_a_gpu_that_is_out_of_time_with_the_same_tiles() {
    let Some(gpu) = gpu() else { return };
    let region = square(-40, -40, 48);
    let expected = small(&meadow()).build().unwrap().generate(region).unwrap();

    let mut hurried = small(&meadow()).gpu_or_cpu(gpu.clone(), Duration::ZERO).build().unwrap();
    assert!(matches!(hurried.gpu_failure(), Some(SolveError::Gpu(GpuError::TooSlow { .. }))));
    assert!(hurried.solver_name() == "cpu" && hurried.generate(region).unwrap() == expected);

    let mut patient = small(&meadow()).gpu_or_cpu(gpu, Duration::MAX).build().unwrap();
    assert!(patient.gpu_failure().is_none() && patient.solver_name() == "gpu" && patient.stats().blocks == 0);
    assert!(patient.generate(region).unwrap() == expected);
}

/// The body runs in a process of its own, since some drivers crash when devices come and go on several threads.
#[test]
fn the_cpu_takes_over_from_a_gpu_that_fails() {
    if !is_alone() {
        return;
    }
    let broken = Gpu::request().unwrap();
    broken.device().destroy();
    let mut world = small(&meadow()).gpu_or_cpu(broken, Duration::from_secs(60)).build().unwrap();
    assert!(matches!(world.gpu_failure(), Some(SolveError::Gpu(GpuError::Failed { .. }))), "{:?}", world.gpu_failure());
    let expected = small(&meadow()).build().unwrap().generate(square(0, 0, 8)).unwrap();
    assert!(world.generate(square(0, 0, 8)).unwrap() == expected);
}

/// A chain of terrains, whose blocks take a software driver half a minute and the CPU a moment.
#[cfg(target_os = "linux")]
fn slow_on_a_gpu(folder: &Folder) {
    let terrain = |index: u32| format!("{{ name = 't{index}', borders = [{{ on = 't{}' }}] }}", index - 1);
    let terrains = Vec::from_iter((1..32).map(terrain)).join(", ");
    let solver = "solver = { ladder = ['sweep'], background.l = [['t0']] }";
    folder.write(
        "pack.toml",
        format!("{HEADER}{solver}\nlayers = [{{ name = 'l', terrains = [{{ name = 't0' }}, {terrains}] }}]"),
    );
}

#[test]
#[cfg(target_os = "linux")]
fn auto_says_that_it_waits_and_then_that_it_goes_on_with_the_cpu() {
    // Under another name, Mesa's software OpenGL passes for hardware.
    let folder = Folder::new();
    let disguised = |arguments: &str| {
        let variables = [("WGPU_BACKEND", "gl"), ("LIBGL_ALWAYS_SOFTWARE", "1"), ("force_gl_renderer", "Card")];
        run(command(folder.root(), arguments).envs(variables))
    };
    slow_on_a_gpu(&folder);
    folder.write("small.toml", format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 't' }}] }}]"));
    let (_, out, err) = disguised("bench small.toml --solver gpu --chunks 1");
    let Some(()) =
        crate::support::or_skip(out.contains("Card [Gl]").then_some(()).ok_or(format!("no OpenGL from Mesa: {err}")))
    else {
        return;
    };

    let (status, _, err) = disguised("generate . --region 0,0,8,8 -o auto.json");
    assert!(status == 0 && err.contains("starting the solver...") && err.contains("solving on the CPU"), "{err}");
    folder.succeeds("generate . --solver cpu --region 0,0,8,8 -o cpu.json");
    assert_eq!(folder.read("auto.json"), folder.read("cpu.json"));
}

/// The pack is a named pipe, so reading it lasts until the test has seen the progress.
#[test]
#[cfg(unix)]
fn a_long_task_is_announced_in_a_log() {
    use std::io::BufRead;
    let folder = Folder::new();
    assert_eq!(run(std::process::Command::new("mkfifo").arg(folder.path("pack.toml"))).0, 0);
    let mut check = command(folder.root(), "generate pack.toml --solver cpu --region 0,0,1,1 -o a.json");
    let mut process = check.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let (log, (sender, lines)) = (std::io::BufReader::new(process.stderr.take().unwrap()), std::sync::mpsc::channel());
    std::thread::spawn(move || log.lines().try_for_each(|line| sender.send(line.unwrap())));
    let first = lines.recv_timeout(Duration::from_secs(30));
    folder.write("pack.toml", format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = 't' }}] }}]"));
    assert!(process.wait().unwrap().success() && first.unwrap().starts_with("reading the pack..."));
}

#[test]
fn compiling_tells_its_progress() {
    let mut shares = Vec::new();
    tileloom::Pack::builtin("meadow").unwrap().compile_with_progress(|share| shares.push(share)).unwrap();
    assert!(shares.len() > 4 && shares.is_sorted() && shares[0] == 0.0 && shares.last() == Some(&1.0), "{shares:?}");
}
