//! Draws the HUD's panels, and collects the commands that their widgets give.
//!
//! The left panel has the choices, the view and the figures of streaming and drawing. The right one tells of the cell
//! under the pointer or, in edit mode, has the tools.

use egui::{Align2, Color32, RichText, Ui};

use super::keys::{Command, help, keyed_presets};
use super::meter::Meter;
use super::modes::Modes;
use crate::art::Art;
use crate::explore::{Perspective, Pilot};
use crate::{FrameStats, World};

const PANEL_WIDTH: f32 = 232.0;
const CELL_PANEL_WIDTH: f32 = 210.0;
const FAULT_PANEL_WIDTH: f32 = 520.0;
const MOST_FAULT_LINES: usize = 10;
const SLIDER_WIDTH: f32 = 96.0;
const MARGIN: f32 = 10.0;
const HELP_ROW_HEIGHT: f32 = 16.0;

pub(super) struct Readings<'a> {
    pub world: &'a World,
    pub pilot: &'a Pilot,
    pub art: &'a std::sync::Arc<Art>,
    pub adapter: &'a str,
    pub meter: &'a Meter,
    pub frame: FrameStats,
    pub message: Option<&'a str>,
    /// Why the pack could not be reloaded.
    pub fault: Option<&'a str>,
    /// About the cell under the cursor.
    pub cell: &'a [(&'static str, String)],
}

pub(super) struct Hud {
    shows_help: bool,
    /// Until F1 is pressed, the list of keys shows only where it has room.
    has_chosen_help: bool,
    /// The seed as it is being typed.
    seed: String,
}

/// In 2D, pixels to a cell, or the other way round when that reads better. In 3D, what `--heading`, `--tilt` and
/// `--distance` take.
pub(super) fn view_text(pilot: &Pilot) -> String {
    if let Perspective { heading: Some(heading), tilt: Some(tilt), distance: Some(distance), .. } = pilot.perspective()
    {
        return format!("heading {:.0}, tilt {tilt:.0}, distance {distance:.0}", heading.round() % 360.0);
    }
    match pilot.camera().zoom() {
        zoom if zoom >= 1.0 => format!("{zoom:.1} px/cell"),
        zoom => format!("{:.1} cells/px", 1.0 / zoom),
    }
}

impl Hud {
    pub fn new() -> Self {
        Self { shows_help: true, has_chosen_help: false, seed: String::new() }
    }

    pub fn toggle_help(&mut self) {
        self.shows_help = !self.shows_help;
        self.has_chosen_help = true;
    }

    pub fn show(&mut self, ui: &Ui, readings: &Readings, modes: &mut Modes, commands: &mut Vec<Command>) {
        let status = panel(ui, "status", Align2::LEFT_TOP, |ui| {
            ui.set_width(PANEL_WIDTH);
            ui.label(RichText::new(format!("tileloom · {}", readings.world.rules().id())).size(15.0).strong());
            presets(ui, readings.world, commands);
            table(ui, "figures", |ui| {
                self.seed_row(ui, readings.world, commands);
                theme_row(ui, readings.world, commands);
                knob_rows(ui, readings.world, commands);
                rows(ui, &figures(readings));
            });
            ui.label(RichText::new(readings.adapter).size(11.0));
            switches(ui, readings.pilot, modes, commands);
        });
        let help = help(readings.pilot.is_3d());
        if !self.has_chosen_help {
            self.shows_help =
                ui.max_rect().bottom() - status.bottom() > HELP_ROW_HEIGHT * help.len() as f32 + 3.0 * MARGIN;
        }
        panel(ui, "help", Align2::LEFT_BOTTOM, |ui| {
            let keys = if self.shows_help { &help[..] } else { &[("F1", "help")] };
            table(ui, "keys", |ui| rows(ui, keys));
        });
        if !readings.cell.is_empty() || modes.has_panel() {
            panel(ui, "cell", Align2::RIGHT_TOP, |ui| {
                ui.set_width(CELL_PANEL_WIDTH);
                modes.show(ui, readings.world, readings.art, readings.frame);
                table(ui, "cell rows", |ui| rows(ui, readings.cell));
            });
        }
        if let Some(fault) = readings.fault {
            panel(ui, "fault", Align2::CENTER_CENTER, |ui| {
                ui.set_width(FAULT_PANEL_WIDTH);
                ui.label("The pack has errors, so this is its last good world.");
                for line in fault.lines().take(MOST_FAULT_LINES) {
                    ui.colored_label(Color32::LIGHT_RED, line);
                }
            });
        }
        if let Some(message) = readings.message {
            panel(ui, "message", Align2::RIGHT_BOTTOM, |ui| {
                ui.set_max_width(FAULT_PANEL_WIDTH);
                ui.strong(message);
            });
        }
    }

    fn seed_row(&mut self, ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
        ui.label("seed");
        let field = ui.add(egui::TextEdit::singleline(&mut self.seed).desired_width(130.0));
        let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if field.lost_focus() && !cancelled && !self.seed.trim().is_empty() {
            commands.push(Command::Seed(self.seed.trim().to_owned()));
        } else if !field.has_focus() {
            self.seed = world.seed().to_string();
        }
        ui.end_row();
    }
}

fn panel(ui: &Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) -> egui::Rect {
    let frame =
        egui::Frame::new().fill(Color32::from_rgba_unmultiplied(16, 20, 26, 222)).corner_radius(6).inner_margin(9);
    egui::Area::new(egui::Id::unique(name))
        .anchor(corner, corner.to_sign() * -MARGIN)
        .show(ui.ctx(), |ui| {
            ui.visuals_mut().widgets.noninteractive.fg_stroke.color = Color32::from_gray(176);
            ui.style_mut().interaction.selectable_labels = false;
            frame.show(ui, contents).response.rect
        })
        .inner
}

fn table(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(name).spacing([12.0, 1.0]).min_row_height(15.0).show(ui, rows);
}

fn theme_row(ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
    let Some(chosen) = world.theme() else { return };
    ui.label("theme");
    egui::ComboBox::from_id_salt("theme").selected_text(chosen).show_ui(ui, |ui| {
        for name in world.themes() {
            if ui.selectable_label(name == chosen, name).clicked() {
                commands.push(Command::Theme(name.to_owned()));
            }
        }
    });
    ui.end_row();
}

fn knob_rows(ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    for (knob, mut value) in world.knobs() {
        let range = knob.range();
        ui.label(knob.name());
        // Only an edit is clamped, or showing a slider would round a value that was set elsewhere.
        if ui.add(egui::Slider::new(&mut value, knob.range()).clamping(egui::SliderClamping::Edits)).changed()
            && !value.is_nan()
        {
            commands.push(Command::Knob(knob.name().to_owned(), value.clamp(*range.start(), *range.end())));
        }
        ui.end_row();
    }
}

fn rows(ui: &mut Ui, named_values: &[(&str, impl AsRef<str>)]) {
    for (name, value) in named_values {
        ui.label(*name);
        ui.label(RichText::new(value.as_ref()).strong());
        ui.end_row();
    }
}

fn presets(ui: &mut Ui, world: &World, commands: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        for (index, name) in world.rules().presets().enumerate() {
            let label =
                if index < keyed_presets(world.rules()) { format!("{} {name}", index + 1) } else { name.to_owned() };
            if ui.selectable_label(name == world.preset(), label).clicked() {
                commands.push(Command::Preset(index));
            }
        }
    });
}

fn switches(ui: &mut Ui, pilot: &Pilot, modes: &Modes, commands: &mut Vec<Command>) {
    let switches = [
        ("3D (V)", pilot.is_3d(), Command::SwitchView),
        ("edit (P)", modes.is_editing, Command::Edit),
        ("walk (Tab)", modes.is_walking() || pilot.is_walking(), Command::Walk),
    ];
    ui.horizontal(|ui| {
        for (label, is_on, command) in switches {
            if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                commands.push(command);
            }
        }
    });
}

fn figures(Readings { world, pilot, meter, frame, .. }: &Readings) -> Vec<(&'static str, String)> {
    let stats = world.stats();
    let mut rows = vec![("position", pilot.camera().centre_cell().to_string())];
    match pilot.perspective() {
        Perspective { heading: Some(heading), tilt: Some(tilt), distance: Some(distance), .. } => rows.extend([
            ("heading, tilt", format!("{:.0}°, {tilt:.0}°", heading.round() % 360.0)),
            ("distance", format!("{distance:.0} cells")),
            ("triangles", frame.triangles.to_string()),
        ]),
        _ => rows.push(("zoom", view_text(pilot))),
    }
    rows.extend([
        ("frames/s", format!("{:.0}", meter.frames_per_second)),
        ("chunks/s", format!("{:.0}", meter.chunks_per_second)),
        ("resident", format!("{} of {} chunks", stats.resident_chunks, stats.pool_chunks)),
        ("instances", frame.instances.to_string()),
        ("draw calls", frame.draw_calls.to_string()),
        ("solver", world.solver_name().to_uppercase()),
    ]);
    rows
}
