//! Gathers the keys and the mouse into a frame's input, and into commands.

use glam::DVec2;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};

use super::debug::Order;
use super::keys::{Command, command, shortcut};
use crate::explore::Keys;

const PIXELS_PER_NOTCH: f64 = 50.0;
/// A mouse counts its own motion more finely than the cursor shows it.
const PIXELS_PER_COUNT: f64 = 0.5;
/// A button that goes up after fewer pixels has made a click.
const CLICK_PIXELS: f64 = 4.0;

/// A point of a click or drag in edit mode.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub pixels: DVec2,
    pub is_first: bool,
    pub erases: bool,
}

/// What the user has done since the last frame. Pixels count from the middle of the view, once it is taken.
#[derive(Default)]
pub(super) struct Input {
    pub keys: Keys,
    /// From where to where the view was dragged.
    pub drag: Option<[[f64; 2]; 2]>,
    /// How far the mouse has moved to turn a 3D view.
    pub look: DVec2,
    pub notches: f64,
    pub touches: Vec<Touch>,
    /// Whether the left button has clicked on the world, outside edit mode.
    pub has_clicked: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Drag,
    Look,
    Touch { erases: bool },
}

/// A button that is down.
#[derive(Clone, Copy)]
struct Press {
    button: MouseButton,
    gesture: Gesture,
    /// How far the cursor has gone since.
    pixels: f64,
}

#[derive(Default)]
pub(super) struct Controls {
    /// Whether the left and right buttons make touches. Only the middle one then drags the view.
    pub is_editing: bool,
    /// Whether a drag with the right button turns the view.
    pub is_3d: bool,
    /// Whether the cursor is hidden and held, so that every move of the mouse turns the view.
    pub is_captured: bool,
    input: Input,
    press: Option<Press>,
    modifiers: ModifiersState,
    held: Vec<KeyCode>,
    /// Keys pressed since the last frame. They count for it even if they are up again.
    tapped: Vec<KeyCode>,
    /// From the window's top left corner.
    cursor: Option<DVec2>,
}

fn middle(size: [u32; 2]) -> DVec2 {
    DVec2::from(size.map(f64::from)) / 2.0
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
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() => self.release(*button),
            WindowEvent::MouseInput { button, .. } if !for_hud && !self.is_captured => self.push(*button),
            WindowEvent::CursorMoved { position, .. } => self.move_to(DVec2::new(position.x, position.y)),
            WindowEvent::CursorLeft { .. } if self.press.is_none() => self.cursor = None,
            WindowEvent::MouseWheel { delta, .. } if !for_hud => {
                self.input.notches += match delta {
                    MouseScrollDelta::LineDelta(_, notches) => f64::from(*notches),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
            }
            WindowEvent::Focused(false) => {
                self.press = None;
                self.modifiers = ModifiersState::empty();
                self.held.clear();
            }
            _ => {}
        }
        None
    }

    /// The mouse itself has moved, wherever the cursor is.
    pub fn feel_mouse(&mut self, counts: DVec2) {
        if self.is_captured {
            self.input.look += counts * PIXELS_PER_COUNT;
        }
    }

    fn push(&mut self, button: MouseButton) {
        let gesture = match button {
            MouseButton::Right if self.is_3d => Gesture::Look,
            MouseButton::Left | MouseButton::Right if self.is_editing => {
                Gesture::Touch { erases: button == MouseButton::Right }
            }
            MouseButton::Left | MouseButton::Middle => Gesture::Drag,
            _ => return,
        };
        self.press = Some(Press { button, gesture, pixels: 0.0 });
        self.note_touch(true);
    }

    fn release(&mut self, button: MouseButton) {
        let press = self.press.take_if(|press| press.button == button);
        match (press.filter(|press| press.pixels < CLICK_PIXELS).map(|press| press.gesture), self.cursor) {
            (Some(Gesture::Look), Some(pixels)) if self.is_editing => {
                self.input.touches.push(Touch { pixels, is_first: true, erases: true });
            }
            (Some(Gesture::Drag), _) => self.input.has_clicked |= button == MouseButton::Left,
            _ => {}
        }
    }

    fn move_to(&mut self, now: DVec2) {
        let before = self.cursor.replace(now).unwrap_or(now);
        let Some(press) = &mut self.press else { return };
        press.pixels += now.distance(before);
        match press.gesture {
            Gesture::Drag => {
                self.input.drag = Some([self.input.drag.map_or(before.into(), |[from, _]| from), now.into()])
            }
            Gesture::Look => self.input.look += now - before,
            Gesture::Touch { .. } => self.note_touch(false),
        }
    }

    /// Adds a touch at the cursor, if a button is making them.
    fn note_touch(&mut self, is_first: bool) {
        if let Some(pixels) = self.cursor.filter(|_| self.is_editing)
            && let Some(Press { gesture: Gesture::Touch { erases }, .. }) = self.press
        {
            self.input.touches.push(Touch { pixels, is_first, erases });
        }
    }

    /// Where the cursor is, in pixels from the middle of a view of this size.
    pub fn pointer(&self, size: [u32; 2]) -> Option<[f64; 2]> {
        self.cursor.filter(|_| !self.is_captured).map(|cursor| (cursor - middle(size)).into())
    }

    /// The input since the last frame. A button that is held makes a touch in any case, since the view may have moved.
    pub fn take(&mut self, size: [u32; 2]) -> Input {
        use KeyCode::*;
        self.note_touch(false);
        let mut input = std::mem::take(&mut self.input);
        for touch in &mut input.touches {
            touch.pixels -= middle(size);
        }
        input.drag = input.drag.map(|ends| ends.map(|end| (DVec2::from(end) - middle(size)).into()));
        let is_down = |key| self.held.contains(&key) || self.tapped.contains(&key);
        let axis = |less, more| f64::from(i8::from(is_down(more)) - i8::from(is_down(less)));
        input.keys = Keys {
            wasd: [axis(KeyA, KeyD), axis(KeyW, KeyS)],
            arrows: [axis(ArrowLeft, ArrowRight), axis(ArrowUp, ArrowDown)],
            zoom: axis(KeyQ, KeyE),
            is_fast: is_down(ShiftLeft) || is_down(ShiftRight),
        };
        self.tapped.clear();
        input
    }
}
