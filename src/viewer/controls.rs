//! Turns keys and the mouse into camera moves and commands.

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

use super::debug::Order;
use crate::Camera;

const PIXELS_PER_SECOND: f64 = 800.0;
const SHIFT_FACTOR: f64 = 4.0;
const DOUBLINGS_PER_SECOND: f64 = 2.0;
const DOUBLINGS_PER_NOTCH: f64 = 0.3;
const PIXELS_PER_NOTCH: f64 = 50.0;
/// The wheel's zoom eases in over about this long.
const EASE_SECONDS: f64 = 0.07;

pub(super) const HELP: [(&str, &str); 16] = [
    ("WASD, arrows, drag", "fly"),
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
    Quit,
}

/// A point of a click or drag in edit mode.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    /// From the middle of the view.
    pub pixels: [f64; 2],
    pub is_first: bool,
    pub erases: bool,
}

/// A [`Touch`] as the window tells it.
struct RawTouch {
    /// From the window's top left corner.
    cursor: DVec2,
    is_first: bool,
    button: MouseButton,
}

#[derive(Default)]
pub(super) struct Controls {
    /// Whether the left and right buttons make touches. Only the middle one then drags the view.
    pub is_editing: bool,
    /// The button that is making touches, and those that it has made since the last frame.
    touching: Option<MouseButton>,
    touches: Vec<RawTouch>,
    modifiers: ModifiersState,
    held: Vec<KeyCode>,
    /// Keys pressed since the last frame. They count for it even if they are up again.
    tapped: Vec<KeyCode>,
    cursor: Option<DVec2>,
    dragging: bool,
    dragged: DVec2,
    doublings_left: f64,
}

impl Controls {
    /// `for_hud` says that the HUD has taken the event, in which case only releases count.
    pub fn handle(&mut self, event: &WindowEvent, for_hud: bool) -> Option<Command> {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                let PhysicalKey::Code(key) = event.physical_key else { return None };
                self.held.retain(|held| *held != key);
                if event.state.is_pressed() && !for_hud && !is_synthetic {
                    if self.modifiers.control_key() || self.modifiers.super_key() {
                        return shortcut(&event.logical_key, key, self.modifiers.shift_key());
                    }
                    self.held.push(key);
                    self.tapped.push(key);
                    return command(key)
                        .filter(|command| !event.repeat || matches!(command, Command::Inspect(Order::Step(_))));
                }
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::MouseInput { state, button: button @ (MouseButton::Left | MouseButton::Right), .. }
                if self.is_editing || self.touching.is_some() =>
            {
                self.touching = Some(*button).filter(|_| state.is_pressed() && !for_hud && self.is_editing);
                self.dragging = false;
                self.note_touch(true);
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left | MouseButton::Middle, .. } => {
                self.dragging = state.is_pressed() && !for_hud
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = DVec2::new(position.x, position.y);
                if let Some(before) = self.cursor.replace(now).filter(|_| self.dragging) {
                    self.dragged += now - before;
                }
                self.note_touch(false);
            }
            WindowEvent::CursorLeft { .. } if !self.dragging => self.cursor = None,
            WindowEvent::MouseWheel { delta, .. } if !for_hud => {
                self.doublings_left += DOUBLINGS_PER_NOTCH
                    * match delta {
                        MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                        MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                    };
            }
            WindowEvent::Focused(false) => {
                *self = Self { is_editing: self.is_editing, cursor: self.cursor, ..Self::default() }
            }
            _ => {}
        }
        None
    }

    /// Adds a touch at the cursor, if a button is making them.
    fn note_touch(&mut self, is_first: bool) {
        if let Some(cursor) = self.cursor
            && let Some(button) = self.touching
        {
            self.touches.push(RawTouch { cursor, is_first, button });
        }
    }

    /// Where the cursor is, in pixels from the middle of a view of this size.
    pub fn pointer(&self, size: [u32; 2]) -> Option<[f64; 2]> {
        Some((self.cursor? - DVec2::new(size[0].into(), size[1].into()) / 2.0).into())
    }

    /// The touches since the last frame. A button that is held makes one in any case, since the view may have moved.
    pub fn take_touches(&mut self, size: [u32; 2]) -> Vec<Touch> {
        self.note_touch(false);
        let middle = DVec2::new(size[0].into(), size[1].into()) / 2.0;
        let touch = |RawTouch { cursor, is_first, button }| Touch {
            pixels: (cursor - middle).into(),
            is_first,
            erases: button == MouseButton::Right,
        };
        self.touches.drain(..).map(touch).collect()
    }

    /// Applies what has happened in the last `seconds`. Returns the direction of the keys, times their speed.
    pub fn steer(&mut self, camera: &mut Camera, size: [u32; 2], seconds: f64) -> DVec2 {
        use KeyCode::*;
        let down =
            |keys: &[KeyCode]| f64::from(u8::from(self.held.iter().chain(&self.tapped).any(|key| keys.contains(key))));
        let haste = SHIFT_FACTOR.powf(down(&[ShiftLeft, ShiftRight]));
        let speed = seconds * haste;
        let heading = DVec2::new(
            down(&[KeyD, ArrowRight]) - down(&[KeyA, ArrowLeft]),
            down(&[KeyS, ArrowDown]) - down(&[KeyW, ArrowUp]),
        );
        camera.pan((heading.normalize_or_zero() * PIXELS_PER_SECOND * speed - self.dragged).into());

        let eased = self.doublings_left
            * if self.doublings_left.abs() < 1e-3 { 1.0 } else { 1.0 - (-seconds / EASE_SECONDS).exp() };
        let doublings = eased + (down(&[KeyE]) - down(&[KeyQ])) * DOUBLINGS_PER_SECOND * speed;
        if doublings != 0.0 {
            camera.zoom_by(doublings.exp2(), self.pointer(size).unwrap_or_default());
        }
        self.doublings_left -= eased;
        self.dragged = DVec2::ZERO;
        self.tapped.clear();
        heading.normalize_or_zero() * haste.sqrt()
    }
}

/// Shortcuts go by the letter on a key, and by its place only where that is no Latin one.
fn shortcut(letter: &Key, key: KeyCode, shift: bool) -> Option<Command> {
    let letter = letter.to_text().filter(|text| text.is_ascii()).map(str::to_ascii_lowercase);
    match (letter.as_deref(), key) {
        (Some("z"), _) | (None, KeyCode::KeyZ) => Some(if shift { Command::Redo } else { Command::Undo }),
        (Some("y"), _) | (None, KeyCode::KeyY) => Some(Command::Redo),
        (Some("s"), _) | (None, KeyCode::KeyS) => Some(Command::Save),
        _ => None,
    }
}

fn command(key: KeyCode) -> Option<Command> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    let numpad = [Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
    match key {
        KeyR => Some(Command::RandomSeed),
        KeyT => Some(Command::NextTheme),
        KeyJ => Some(Command::NextSite),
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
        Escape => Some(Command::Quit),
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
