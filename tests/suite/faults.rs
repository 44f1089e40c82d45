//! The binary in a hostile world: full disks, closed pipes and signals.

use std::process::{Child, Command, Stdio};

use crate::fixtures::Folder;
use crate::support::{command, eventually, run};

fn listing(folder: &Folder) -> Vec<String> {
    let names =
        std::fs::read_dir(folder.root()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    Vec::from_iter(std::collections::BTreeSet::from_iter(names))
}

/// A limit on the size of files fails a write just where a full disk would.
fn with_room_for(blocks: u32, folder: &Folder, arguments: &str) -> (i32, String, String) {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    run(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_tileloom")]).current_dir(folder.root()))
}

#[test]
fn a_full_disk_is_named_and_leaves_the_old_file_and_no_other() {
    for name in ["map.json", "map.png", "map.tmx", "map.tmj", "map.csv", "map.glb"] {
        let folder = Folder::new();
        folder.write(name, "mine");
        let (status, _, err) =
            with_room_for(2, &folder, &format!("generate meadow --solver cpu --region 0,0,64,64 --scale 4 -o {name}"));
        assert!(status == 1 && err.contains("cannot write") && err.contains("File too large"), "{name}: {err}");
        assert_eq!((listing(&folder), folder.read(name)), (vec![name.to_owned()], "mine".to_owned()));
    }
    let folder = Folder::new();
    assert_eq!(run(&mut command(folder.root(), "pin a.world --solver cpu --at 0,0 --tile water")).0, 0);
    let saved = folder.read("a.world");
    for arguments in ["pin a.world --solver cpu --at 9,9 --tile water", "new mine", "new mine --from meadow"] {
        let (status, _, err) = with_room_for(0, &folder, arguments);
        assert!(status == 1 && err.contains("File too large"), "{arguments}: {err}");
        assert_eq!((listing(&folder), folder.read("a.world")), (vec!["a.world".to_owned()], saved.clone()));
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_a_full_stdout_is_one() {
    let folder = Folder::new();
    for arguments in [
        "packs",
        "completions zsh",
        "check meadow --solver cpu --json",
        "bench meadow --solver cpu --chunks 9",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut both = command(folder.root(), arguments);
        assert!(both.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success(), "{arguments}");
    }
    if let Ok(full) = std::fs::File::options().write(true).open("/dev/full") {
        let (status, _, err) = run(command(folder.root(), "packs").stdout(full));
        assert!(status == 1 && err.contains("No space left"), "{err}");
    }
}

/// Waits until a long export has its handlers and is writing, and sends it a signal.
fn signal(export: &Child, folder: &Folder, name: &str) {
    eventually("the export", || listing(folder).iter().any(|file| file.starts_with(".tileloom-")).then_some(()));
    assert_eq!(run(Command::new("sh").args(["-c", &format!("sleep 1; kill -{name} {}", export.id())])).0, 0);
}

#[test]
fn ctrl_c_or_a_hangup_during_an_export_leaves_the_old_file_and_no_other() {
    let names = ["map.json", "map.png", "map.tmx", "map.csv"];
    for (name, sent) in names.map(|name| (name, "INT")).into_iter().chain([("map.tmx", "HUP"), ("map.json", "TERM")]) {
        let folder = Folder::new();
        folder.write(name, "mine");
        // The tests themselves may run under `nohup`.
        let mut export = Command::new("env");
        export.args(["--default-signal=HUP", env!("CARGO_BIN_EXE_tileloom")]).current_dir(folder.root());
        export.args(format!("generate meadow --solver cpu --region 0,0,4096,30000 -o {name}").split(' '));
        let export = export.stderr(Stdio::piped()).spawn().unwrap();
        signal(&export, &folder, sent);
        let ended = export.wait_with_output().unwrap();
        let err = String::from_utf8(ended.stderr).unwrap();
        assert!(ended.status.code() == Some(1) && err.contains("interrupted"), "{name} {sent}: {err}");
        assert_eq!((listing(&folder), folder.read(name)), (vec![name.to_owned()], "mine".to_owned()));
    }
}

#[test]
fn an_export_under_nohup_outlives_its_terminal() {
    let folder = Folder::new();
    let mut export = Command::new("nohup");
    export.arg(env!("CARGO_BIN_EXE_tileloom")).current_dir(folder.root()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut export =
        export.args("generate meadow --solver cpu --region 0,0,2048,2048 -o map.json".split(' ')).spawn().unwrap();
    signal(&export, &folder, "HUP");
    assert!(export.wait().unwrap().success() && listing(&folder) == ["map.json"]);
}
