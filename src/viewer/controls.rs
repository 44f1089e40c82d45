//! Keys and mouse in, camera moves and commands out.

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::Camera;

const PIXELS_PER_SECOND: f64 = 800.0;
const SHIFT_FACTOR: f64 = 4.0;
const DOUBLINGS_PER_SECOND: f64 = 2.0;
const DOUBLINGS_PER_NOTCH: f64 = 0.3;
const PIXELS_PER_NOTCH: f64 = 50.0;
/// The wheel's zoom eases in over about this long.
const EASE_SECONDS: f64 = 0.07;

pub(super) const HELP: [(&str, &str); 10] = [
    ("WASD, arrows, drag", "fly"),
    ("Shift", "faster"),
    ("Wheel, Q, E", "zoom"),
    ("1-9", "preset"),
    ("R", "new seed"),
    ("T", "next theme"),
    ("B", "benchmark flight"),
    ("F1", "this help"),
    ("F12", "screenshot"),
    ("Esc", "quit"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Preset(usize),
    Seed(String),
    RandomSeed,
    Knob(String, f64),
    Theme(String),
    NextTheme,
    Benchmark,
    Help,
    Screenshot,
    Quit,
}

#[derive(Default)]
pub(super) struct Controls {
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
                    self.held.push(key);
                    self.tapped.push(key);
                    return command(key).filter(|_| !event.repeat);
                }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left | MouseButton::Middle, .. } => {
                self.dragging = state.is_pressed() && !for_hud
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = DVec2::new(position.x, position.y);
                if let Some(before) = self.cursor.replace(now).filter(|_| self.dragging) {
                    self.dragged += now - before;
                }
            }
            WindowEvent::CursorLeft { .. } if !self.dragging => self.cursor = None,
            WindowEvent::MouseWheel { delta, .. } if !for_hud => {
                self.doublings_left += DOUBLINGS_PER_NOTCH
                    * match delta {
                        MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                        MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                    };
            }
            WindowEvent::Focused(false) => *self = Self::default(),
            _ => {}
        }
        None
    }

    /// Where the cursor is, in pixels from the middle of a view of this size.
    pub fn pointer(&self, size: [u32; 2]) -> Option<[f64; 2]> {
        Some((self.cursor? - DVec2::new(size[0].into(), size[1].into()) / 2.0).into())
    }

    /// Applies what has happened in the last `seconds`.
    pub fn steer(&mut self, camera: &mut Camera, size: [u32; 2], seconds: f64) {
        use KeyCode::*;
        let down =
            |keys: &[KeyCode]| f64::from(u8::from(self.held.iter().chain(&self.tapped).any(|key| keys.contains(key))));
        let speed = seconds * SHIFT_FACTOR.powf(down(&[ShiftLeft, ShiftRight]));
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
    }
}

fn command(key: KeyCode) -> Option<Command> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    let numpad = [Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
    match key {
        KeyR => Some(Command::RandomSeed),
        KeyT => Some(Command::NextTheme),
        KeyB => Some(Command::Benchmark),
        F1 => Some(Command::Help),
        F12 => Some(Command::Screenshot),
        Escape => Some(Command::Quit),
        _ => digits
            .iter()
            .chain(&numpad)
            .position(|digit| *digit == key)
            .map(|index| Command::Preset(index % digits.len())),
    }
}
