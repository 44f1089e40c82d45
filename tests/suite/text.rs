//! Names from a stranger's files stay text, in a terminal and in a spreadsheet.

use crate::fixtures::Folder;
use crate::support::{HEADER, command, run};

/// Clears the screen, sets the title, starts a line, and does the same with C1 and bidirectional controls.
const NASTY: &str = "\u{1b}[2J\u{1b}]0;title\u{7}\rX\nforged\u{9b}2J\u{7f}\u{202e}";
const IN_TOML: &str = r"\u001b[2J\u001b]0;title\u0007\rX\nforged\u009b2J\u007f\u202e";

fn assert_harmless(text: &str) {
    let is_control = |letter: char| letter.is_control() && letter != '\n' || letter == '\u{202e}';
    assert!(!text.contains(is_control) && !text.contains("\nforged"), "{text:?}");
}

fn nasty_pack() -> Folder {
    let folder = Folder::new();
    let tiles =
        format!("{{ name = \"a{IN_TOML}\" }}, {{ name = 'b' }}, {{ name = \"c{IN_TOML}\", north = \"{IN_TOML}\" }}");
    let body =
        format!("presets = [{{ name = \"{IN_TOML}\" }}]\nlayers = [{{ name = \"{IN_TOML}\", tiles = [{tiles}] }}]");
    folder.write("pack/pack.toml", HEADER.replace("test", IN_TOML) + &body);
    folder
}

#[test]
fn no_command_prints_a_control_character() {
    let folder = nasty_pack();
    for arguments in [
        "check pack --solver cpu --seeds 1",
        "check pack --solver cpu --tile b",
        "check pack --solver cpu --json",
        "bench pack --solver cpu --chunks 1",
        "generate pack --preset other --region 0,0,1,1 -o a.json",
        "pin a.world --pack pack --at 0,0 --tile other",
        "new copy --from pack",
    ] {
        let (_, out, err) = run(&mut command(folder.root(), arguments));
        assert!((out.clone() + &err).contains(r"\u001b[2J"), "{arguments}: {out}{err}");
        assert_harmless(&(out + &err));
    }
    let (_, out, _) = run(&mut command(folder.root(), "check pack --solver cpu --json"));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&out).unwrap()["pack"], NASTY);
    // Paths, and arguments that are refused.
    for arguments in ["check", "check --world", "check --heightmap", "check --theme", "check --seeds", "check a"] {
        let (status, out, err) = run(command(folder.root(), arguments).arg(NASTY));
        assert!(status != 0 && err.contains("[2J"), "{arguments}: {err}");
        assert_harmless(&(out + &err));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_none_in_the_lines_that_an_error_quotes() {
    let folder = Folder::new();
    folder.write("raw/pack.toml", format!("{HEADER}description = \"{NASTY}\""));
    folder.write("raw.tsx", format!("<tileset tilewidth='{NASTY}' tileheight='8'/>"));
    for pack in ["raw", "raw.tsx"] {
        let Some(shown) = crate::support::in_terminal(folder.root(), &format!("check {pack}")) else { return };
        assert!(
            shown.contains("?[2J") && !shown.contains("\u{1b}[2J") && !shown.contains(['\u{7}', '\u{9b}']),
            "{shown:?}"
        );
    }
}

#[test]
fn no_name_becomes_a_formula_in_a_csv() {
    let cases = [
        ("=SUM(1)", r#""'=SUM(1)""#),
        ("+1+1", r#""'+1+1""#),
        ("-2+3", r#""'-2+3""#),
        ("@A1", r#""'@A1""#),
        (" =1", r#""' =1""#),
        ("\t=1", "\"'\t'=1\""),
        ("＝1", r#""'＝1""#),
        ("a;=1+1;b", r#""a;'=1+1;b""#),
        ("'=1", r#""''=1""#),
        ("grass+water-1", r#""grass+water-1""#),
    ];
    for (name, field) in cases {
        let folder = Folder::new();
        folder.write("pack.toml", format!("{HEADER}layers = [{{ name = 'l', tiles = [{{ name = {name:?} }}] }}]"));
        folder.succeeds("generate . --solver cpu --region 0,0,2,1 -o map.csv");
        assert_eq!(folder.read("map.csv"), format!("{field},{field}\n"));
    }
}
