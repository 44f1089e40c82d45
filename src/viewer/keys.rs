//! Lists the keys, and the commands that they give.

use winit::keyboard::{Key, KeyCode};

use super::debug::Order;

/// Each key with what it does, in 3D or in 2D.
pub(super) fn help(is_3d: bool) -> Vec<(&'static str, &'static str)> {
    let own: &[_] = match is_3d {
        true => &[("V", "2D"), ("WASD, drag", "fly"), ("Arrows, right drag", "turn and tilt")],
        false => &[("V", "3D"), ("WASD, arrows, drag", "fly")],
    };
    [own, &SHARED_HELP].concat()
}

const SHARED_HELP: [(&str, &str); 15] = [
    ("Shift", "faster"),
    ("Wheel, Q, E", "zoom"),
    ("1-9", "preset"),
    ("R", "new seed"),
    ("T", "next theme"),
    ("J", "jump to the next village"),
    ("Tab", "walk or fly"),
    ("P", "edit; right click unpins"),
    ("L", "lay a road or a river"),
    ("Ctrl+Z, Y, S", "undo, redo, save"),
    ("G", "debug overlay"),
    ("B", "benchmark flight"),
    ("F1", "this help"),
    ("F12", "screenshot"),
    ("Esc", "quit"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Preset(usize),
    /// A digit's key, counted from 0.
    PresetKey(usize),
    Seed(String),
    RandomSeed,
    Knob(String, f64),
    Theme(String),
    NextTheme,
    NextSite,
    SwitchView,
    Walk,
    Edit,
    NextRouteTool,
    Undo,
    Redo,
    Save,
    Debug,
    Inspect(Order),
    /// These two rehearse a fault, and need the debug overlay.
    LoseDevice,
    LoseSurface,
    Benchmark,
    Help,
    Screenshot,
    /// Ends a walk in 3D, or else quits.
    Escape,
    Quit,
}

/// Shortcuts go by the letter on a key, and by its place only where that is no Latin one.
pub(super) fn shortcut(letter: &Key, key: KeyCode, shift: bool) -> Option<Command> {
    let letter = letter.to_text().filter(|text| text.is_ascii()).map(str::to_ascii_lowercase);
    match (letter.as_deref(), key) {
        (Some("z"), _) | (None, KeyCode::KeyZ) => Some(if shift { Command::Redo } else { Command::Undo }),
        (Some("y"), _) | (None, KeyCode::KeyY) => Some(Command::Redo),
        (Some("s"), _) | (None, KeyCode::KeyS) => Some(Command::Save),
        _ => None,
    }
}

pub(super) fn command(key: KeyCode) -> Option<Command> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    let numpad = [Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
    match key {
        KeyR => Some(Command::RandomSeed),
        KeyT => Some(Command::NextTheme),
        KeyJ => Some(Command::NextSite),
        KeyV => Some(Command::SwitchView),
        Tab => Some(Command::Walk),
        KeyP => Some(Command::Edit),
        KeyL => Some(Command::NextRouteTool),
        KeyG => Some(Command::Debug),
        KeyH => Some(Command::Inspect(Order::NextField)),
        KeyN => Some(Command::Inspect(Order::Replay)),
        Comma => Some(Command::Inspect(Order::Step(-1))),
        Period => Some(Command::Inspect(Order::Step(1))),
        Space => Some(Command::Inspect(Order::Play)),
        KeyB => Some(Command::Benchmark),
        F9 => Some(Command::LoseDevice),
        F10 => Some(Command::LoseSurface),
        F1 => Some(Command::Help),
        F12 => Some(Command::Screenshot),
        Escape => Some(Command::Escape),
        _ => digits
            .iter()
            .chain(&numpad)
            .position(|digit| *digit == key)
            .map(|index| Command::PresetKey(index % digits.len())),
    }
}

/// How many of a pack's presets have a digit's key. The last one, `plain`, is the bare weights, which is a
/// jumble in a pack that was made for other presets.
pub(super) fn keyed_presets(rules: &crate::Rules) -> usize {
    (rules.presets().len() - 1).clamp(1, 9)
}
