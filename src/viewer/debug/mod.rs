//! Draws the debug overlay: chunks, blocks, passes, repairs and fields.
//!
//! A GPU reports nothing about single blocks, so those in view are solved again here, on the CPU.

mod heat;
mod replay;

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, RichText, Ui};
use heat::Heat;
use replay::Replay;
use rustc_hash::FxHashMap;

use super::sketch::{Sketch, middle, square};
use crate::grid::{BLOCK_SIDE, ChunkRect};
use crate::solve::cpu::{Report, SyncSolver};
use crate::{CHUNK_SIDE, Cell, Chunk, FrameStats, World};

const PASS_COLORS: [Color32; 4] = [
    Color32::from_rgb(90, 200, 255),
    Color32::from_rgb(140, 255, 120),
    Color32::from_rgb(255, 214, 80),
    Color32::from_rgb(255, 120, 230),
];
/// The time that a frame may spend on blocks, and on a field.
const FRAME_SHARE: Duration = Duration::from_millis(10);
/// The least size of a chunk whose border is drawn, in the HUD's units.
const LEAST_SIZE_FOR_BORDER: f32 = 24.0;
/// The same for its block's border and text.
const LEAST_SIZE_FOR_BLOCK: f32 = 72.0;
/// The same for any of that in 3D, where each mark has to find the land's height.
const LEAST_SIZE_IN_3D: f32 = 200.0;
const MOST_KEPT: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Order {
    NextField,
    /// Starts with the block under the cursor, or ends.
    Replay,
    Step(i8),
    Play,
}

pub(super) struct Debug {
    sync_solver: SyncSolver,
    reports: FxHashMap<Chunk, Report>,
    field: Option<String>,
    heat: Heat,
    replay: Option<Replay>,
}

impl Debug {
    pub fn new(world: &World) -> Self {
        Self {
            sync_solver: SyncSolver::new(world.settings().clone()),
            reports: FxHashMap::default(),
            field: None,
            heat: Heat::default(),
            replay: None,
        }
    }

    pub fn advance(&mut self, world: &World, seconds: f64) {
        if !Arc::ptr_eq(&self.sync_solver.settings, world.settings()) {
            *self = Self { field: self.field.take(), ..Self::new(world) };
        }
        if self.reports.len() > MOST_KEPT {
            self.reports.clear();
        }
        if let Some(replay) = &mut self.replay {
            replay.advance(seconds);
        }
    }

    pub fn obey(&mut self, order: Order, world: &World, pointed: Cell) {
        match (order, &mut self.replay) {
            (Order::NextField, _) => {
                let choices = [None].into_iter().chain(world.rules().fields().map(Some));
                let next = choices.skip_while(|own| *own != self.field.as_deref()).nth(1).flatten();
                self.field = next.map(str::to_owned);
                self.heat = Heat::default();
            }
            (Order::Replay, Some(_)) => self.replay = None,
            (Order::Replay, None) => self.replay = Replay::new(&mut self.sync_solver, pointed.chunk()),
            (Order::Step(by), Some(replay)) => {
                replay.is_playing = false;
                replay.step(by.into());
            }
            (Order::Play, Some(replay)) => replay.is_playing ^= true,
            (Order::Step(_) | Order::Play, None) => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, frame: FrameStats) {
        ui.horizontal(|ui| {
            ui.label("pass");
            for (pass, color) in PASS_COLORS.into_iter().enumerate() {
                ui.label(RichText::new(pass.to_string()).color(color));
            }
        });
        let levels = [
            (frame.detail.tiles, "tiles".to_owned()),
            (frame.detail.colors, "cell colours".to_owned()),
            (frame.detail.overview, format!("overview {}", frame.detail.overview_level)),
        ];
        let shown: Vec<_> =
            levels.iter().filter(|(share, _)| *share > 0).map(|(share, name)| format!("{name} {share}%")).collect();
        // Those levels are of 2D, which counts no triangles.
        if frame.triangles == 0 {
            ui.label(format!("detail: {}", shown.join(", ")));
        }
        ui.label(format!("fallbacks: {} of {} blocks", world.stats().fallback_blocks, world.stats().blocks));
        ui.horizontal(|ui| {
            ui.label(format!("H: {}", self.field.as_deref().unwrap_or("heat map of a field")));
            for (color, value) in heat::COLORS
                .into_iter()
                .zip(["-1", "", "0", "", "1"])
                .filter(|(_, value)| self.field.is_some() && !value.is_empty())
            {
                ui.label(RichText::new(format!(" {value} ")).background_color(color).color(if value == "0" {
                    Color32::BLACK
                } else {
                    Color32::WHITE
                }));
            }
        });
        ui.label(if self.replay.is_some() {
            "comma, period: step\nSpace: play    N: stop"
        } else {
            "N: replay the block pointed at"
        });
        if let Some(replay) = &mut self.replay {
            replay.show(ui);
        }
    }

    pub fn sketch(&mut self, sketch: &Sketch, world: &World) {
        if let Some(field) = &self.field {
            self.heat.sketch(sketch, world, field, Instant::now() + FRAME_SHARE);
        }
        if let Some(replay) = &self.replay {
            return replay.sketch(sketch);
        }
        let size = sketch.cell_size() * CHUNK_SIDE as f32;
        if size < if sketch.is_3d() { LEAST_SIZE_IN_3D } else { LEAST_SIZE_FOR_BORDER } {
            return;
        }
        let [first, last] = sketch.pilot.visible();
        let deadline = Instant::now() + FRAME_SHARE;
        let chunks = ChunkRect {
            first: first.offset(-CHUNK_SIDE, -CHUNK_SIDE).chunk(),
            last: last.offset(CHUNK_SIDE, CHUNK_SIDE).chunk(),
        };
        for chunk in chunks.iter() {
            if !self.reports.contains_key(&chunk) && Instant::now() < deadline {
                self.reports.insert(chunk, self.sync_solver.report(chunk));
            }
        }
        for chunk in chunks.iter() {
            let report = self.reports.get(&chunk);
            let outline = square(chunk.origin(), CHUNK_SIDE);
            if report.is_some_and(|report| !report.solved) {
                sketch.fill(&outline, Color32::from_rgba_unmultiplied(255, 0, 0, 90));
            }
            sketch.outline(&outline, 1.0, Color32::from_white_alpha(170));
            if size >= LEAST_SIZE_FOR_BLOCK {
                sketch.outline(&square(chunk.block_origin(), BLOCK_SIDE as i32), 1.5, PASS_COLORS[chunk.pass()]);
                let outcome = report.map(|own| {
                    format!(
                        "\n{} rounds\n{} repairs{}",
                        own.rounds,
                        own.repairs,
                        if own.solved { "" } else { "\nfell back" }
                    )
                });
                let text = format!("{},{} pass {}{}", chunk.x, chunk.y, chunk.pass(), outcome.unwrap_or_default());
                let centre = middle(chunk.origin().offset(CHUNK_SIDE / 2, CHUNK_SIDE / 2));
                sketch.label(centre, text, if size > 200.0 && !sketch.is_3d() { 15.0 } else { 11.0 });
            }
        }
    }
}
