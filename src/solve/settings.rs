//! Everything that tiles depend on besides position and pins: the rules with their generator, the seed, preset, knobs and paint.

use std::sync::Arc;

use crate::fields::{Coat, Fields, Painting};
use crate::grid::Cell;
use crate::hash::Seed;
use crate::landmarks::{LandmarkCache, LandmarkPlanner};
use crate::route::Route;
use crate::rules::{Compiled, Component, Preset, Strategy, Surface, Weights};

#[derive(Debug)]
pub(crate) struct Settings {
    pub rules: Arc<Compiled>,
    pub seed: Seed,
    /// Its position among the pack's presets.
    pub preset: usize,
    pub knobs: Vec<f64>,
    /// The preset as the knobs have changed it.
    turned: Preset,
    pub painting: Painting,
    pub weights: Arc<Weights>,
    /// For each component.
    pub strategies: Vec<Strategy>,
    pub fields: Fields,
    /// Those that have an effect.
    routes: Vec<(Route, Surface)>,
    landmarks: LandmarkCache,
}

fn routes(rules: &Compiled, preset: &Preset, painting: &Painting) -> Vec<(Route, Surface)> {
    painting.routes.iter().filter_map(|route| Some((route.clone(), Surface::of(route, rules, preset).ok()?))).collect()
}

impl Settings {
    /// The first preset, with the knobs at their defaults.
    pub fn by_default(rules: &Arc<Compiled>, seed: Seed) -> Arc<Self> {
        let knobs = rules.knobs.iter().map(crate::rules::Knob::default_value).collect();
        Self::new(rules, 0, seed, knobs, Default::default())
    }

    pub fn new(rules: &Arc<Compiled>, preset: usize, seed: Seed, knobs: Vec<f64>, painting: Painting) -> Arc<Self> {
        let mut turned = rules.presets[preset].turned(&rules.knobs, &knobs);
        // A finite level has one spawn and one exit.
        let landings = rules.connect(&turned).filter(|_| painting.level.is_some()).map(|own| [own.spawn, own.exit]);
        for (_, tile) in landings.into_iter().flatten().flatten() {
            turned.factors[tile] = 0.0;
        }
        let strategy = |(index, component): (usize, &Component)| {
            component.strategy.of_preset(turned.is_plain, turned.backgrounds.get(index).and_then(Option::as_ref))
        };
        Arc::new(Self {
            strategies: rules.components.iter().enumerate().map(strategy).collect(),
            weights: Arc::new(Weights::new(rules, &turned)),
            fields: Fields::new(rules, &turned, &seed, &painting),
            routes: routes(rules, &turned, &painting),
            landmarks: LandmarkCache::default(),
            rules: rules.clone(),
            seed,
            preset,
            knobs,
            turned,
            painting,
        })
    }

    pub fn repainted(&self, painting: Painting) -> Arc<Self> {
        Arc::new(Self {
            rules: self.rules.clone(),
            seed: self.seed.clone(),
            preset: self.preset,
            knobs: self.knobs.clone(),
            turned: self.turned.clone(),
            weights: self.weights.clone(),
            strategies: self.strategies.clone(),
            fields: self.fields.with_coat(Coat::new(&self.rules, &self.turned, &self.seed, &painting)),
            routes: routes(&self.rules, &self.turned, &painting),
            landmarks: LandmarkCache::default(),
            painting,
        })
    }

    /// Whether one is the other, or was [`repainted`](Self::repainted) from it.
    #[cfg(feature = "mesh")]
    pub fn is_akin_to(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.weights, &other.weights)
    }

    pub fn preset(&self) -> &Preset {
        &self.turned
    }

    /// Asks about landmarks and single places. Any number of threads may ask at once.
    pub fn with_landmarks<T>(&self, ask: impl FnOnce(&mut LandmarkPlanner) -> T) -> T {
        self.landmarks.with_notes(&self.seed, |notes| {
            ask(&mut LandmarkPlanner {
                rules: &self.rules,
                preset: &self.turned,
                fields: &self.fields,
                routes: &self.routes,
                cache: &self.landmarks,
                notes,
            })
        })
    }

    /// Empties every cache of landmarks, so that a benchmark can start cold. Never call it within `with_landmarks`.
    pub fn forget_landmarks(&self) {
        self.landmarks.clear();
    }

    /// Forgets the landmarks that have not been asked for since the last call.
    pub fn age_landmarks(&self) {
        self.landmarks.age();
    }

    /// A field at the top left corner of a cell, if the preset has one of this name.
    pub fn field(&self, name: &str, cell: Cell) -> Option<f64> {
        let field = self.turned.fields.iter().position(|field| field.name == name)?;
        Some(self.with_landmarks(|landmarks| landmarks.notes.probe.corner(&self.fields, field, cell)))
    }
}
