//! Replays the solving of a block round by round, for step mode.

use egui::{Color32, Ui};

use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, Chunk, Grid, Half};
use crate::rules::{Compiled, Component};
use crate::solve::cpu::{StageObserver, SyncSolver};
use crate::viewer::sketch::{Sketch, middle, square};

/// More than a ladder of the usual budget takes.
const MOST_ROUNDS: usize = 20_000;
const ROUNDS_PER_SECOND: f64 = 4.0;
/// Counts are written in cells of at least this size.
const LEAST_TEXT_SIZE: f32 = 13.0;

struct Round {
    /// Its component's position in [`Replay::components`].
    component: usize,
    attempt: u32,
    number: u32,
    /// For each cell, the tiles that are left in layers with a choice. 1 is decided, and 0 is dead.
    left: Box<[u16; BLOCK_CELLS]>,
}

struct ComponentSummary {
    /// As a list to show.
    layer_names: String,
    /// In all its layers.
    tiles: u16,
}

pub(super) struct Replay {
    chunk: Chunk,
    grid: Grid,
    components: Vec<ComponentSummary>,
    rounds: Vec<Round>,
    position: f64,
    pub is_playing: bool,
}

struct Recorder<'a> {
    rules: &'a Compiled,
    rounds: Vec<Round>,
}

impl StageObserver for Recorder<'_> {
    fn watch<'a>(&mut self, component: &Component, number: u32, domain: impl Fn(usize, usize) -> &'a [u32]) {
        if self.rounds.len() == MOST_ROUNDS {
            return;
        }
        let left = |cell: usize| {
            let domain = domain(cell % BLOCK_SIDE, cell / BLOCK_SIDE);
            let mut left = 0;
            for slice in &component.slices {
                let classes = self.rules.layers[slice.layer].classes.iter().zip(slice.bits.clone());
                let own = classes.filter(|(_, bit)| domain[bit / 32] >> (bit % 32) & 1 != 0);
                match own.clone().count() {
                    0 => return 0,
                    1 => {}
                    _ => left += own.map(|(class, _)| class.members.len()).sum::<usize>(),
                }
            }
            left.clamp(1, u16::MAX.into()) as u16
        };
        let component = self.rules.components.iter().position(|own| std::ptr::eq(own, component)).unwrap_or(0);
        let before = self.rounds.last().filter(|last| last.component == component).map_or(0, |last| last.attempt);
        self.rounds.push(Round {
            component,
            attempt: before + u32::from(number == 0),
            number,
            left: Box::new(std::array::from_fn(left)),
        });
    }
}

impl Replay {
    /// `None` if the pack leaves nothing to solve.
    pub fn new(sync_solver: &mut SyncSolver, chunk: Chunk) -> Option<Self> {
        let rules = sync_solver.settings.rules.clone();
        let mut recorder = Recorder { rules: &rules, rounds: Vec::new() };
        sync_solver.solve(chunk, &mut recorder);
        let describe = |component: &Component| {
            let layers = component.slices.iter().map(|slice| &rules.layers[slice.layer]);
            let tiles: usize = layers.clone().map(|layer| layer.tiles.len()).sum();
            ComponentSummary {
                layer_names: Vec::from_iter(layers.map(|layer| layer.name.as_str())).join(", "),
                tiles: tiles.min(u16::MAX.into()) as u16,
            }
        };
        let components = rules.components.iter().map(describe).collect();
        let rounds = recorder.rounds;
        (!rounds.is_empty()).then_some(Self {
            chunk,
            grid: rules.shape,
            components,
            rounds,
            position: 0.0,
            is_playing: false,
        })
    }

    pub fn step(&mut self, rounds: f64) {
        self.position = (self.position + rounds).clamp(0.0, (self.rounds.len() - 1) as f64);
    }

    pub fn advance(&mut self, seconds: f64) {
        self.step(f64::from(u8::from(self.is_playing)) * seconds * ROUNDS_PER_SECOND);
    }

    fn dead(&self, at: usize) -> usize {
        self.rounds[at].left.iter().filter(|&&left| left == 0).count()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let mut at = self.position as usize;
        let round = &self.rounds[at];
        let open = round.left.iter().filter(|&&left| left > 1).count();
        ui.strong(format!("block {},{}: {}", self.chunk.x, self.chunk.y, self.components[round.component].layer_names));
        ui.label(format!("attempt {}, round {}\n{open} open, {} dead", round.attempt, round.number, self.dead(at)));
        ui.spacing_mut().slider_width = ui.available_width();
        ui.add(egui::Slider::new(&mut at, 0..=self.rounds.len() - 1).show_value(false));
        let next = (at + 1..self.rounds.len()).find(|&later| self.dead(later) > 0 && self.dead(later - 1) == 0);
        if ui.add_enabled(next.is_some(), egui::Button::new("next contradiction")).clicked() {
            at = next.unwrap_or(at);
            self.is_playing = false;
        }
        if at != self.position as usize {
            self.position = at as f64;
        }
    }

    /// Open cells are the darker the more they have left, dead ones are red, and those that this round narrowed
    /// have a frame.
    pub fn sketch(&self, sketch: &Sketch) {
        let at = self.position as usize;
        let origin = self.chunk.block_origin();
        let round = &self.rounds[at];
        let before = &self.rounds[at - usize::from(round.number > 0)];
        for (index, &left) in round.left.iter().enumerate() {
            let cell = origin.offset((index % BLOCK_SIDE) as i32, (index / BLOCK_SIDE) as i32);
            let outline = self.grid.outline(cell, Half::Whole);
            let share = f32::from(left).ln() / f32::from(self.components[round.component].tiles).ln();
            match left {
                0 => sketch.fill(&outline, Color32::from_rgb(235, 40, 40)),
                1 => {}
                _ => sketch.fill(
                    &square(cell, 1),
                    Color32::from_rgba_unmultiplied(90, 150, 230, 225)
                        .lerp_to_gamma(Color32::from_rgb(16, 20, 56), share),
                ),
            }
            if left != before.left[index] {
                sketch.outline(&outline, 1.0, Color32::from_rgb(255, 214, 80));
            }
            if left != 1 && sketch.cell_size() >= LEAST_TEXT_SIZE {
                sketch.text(middle(cell), &left.to_string(), (sketch.cell_size() * 0.55).min(16.0).round());
            }
        }
        sketch.outline(&square(origin, BLOCK_SIDE as i32), 2.0, Color32::WHITE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pack, World};

    #[test]
    fn a_replay_narrows_each_component_until_all_is_decided_and_shows_each_repair() {
        let world =
            World::builder(Pack::builtin("overworld").unwrap().compile().unwrap()).preset("highlands").build().unwrap();
        let mut sync_solver = SyncSolver::new(world.settings().clone());
        let with_repairs = |chunk| {
            let report = sync_solver.report(chunk);
            (report.repairs > 0).then_some((chunk, report))
        };
        let (chunk, report) = (0..50).map(|x| Chunk::new(x, 0)).find_map(with_repairs).unwrap();
        let replay = Replay::new(&mut sync_solver, chunk).unwrap();
        assert_eq!(replay.rounds.iter().filter(|round| round.number > 0).count(), report.rounds as usize);
        assert!((0..replay.rounds.len()).any(|at| replay.dead(at) > 0));
        let components: Vec<_> = replay.rounds.chunk_by(|a, b| a.component == b.component).collect();
        assert_eq!(components.len(), replay.components.len());
        assert!(components.iter().all(|rounds| *rounds[rounds.len() - 1].left == [1; BLOCK_CELLS]));
        for pair in replay.rounds.windows(2).filter(|pair| pair[1].number > 0 && !pair[0].left.contains(&0)) {
            assert!(pair[0].left.iter().zip(&*pair[1].left).all(|(before, after)| after <= before));
        }
    }
}
