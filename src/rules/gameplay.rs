//! Reads what a tile means to a game from its `gameplay` table.

use crate::pack::Problems;
use crate::pack::manifest::GameplaySpec;

const MAX_NUMBER: f64 = 1e9;

/// The value of a tile's free property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// A string.
    Text(String),
}

/// What one tile means to a game. [`Stack`](crate::Stack) combines these over a cell's layers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gameplay {
    /// Whether it blocks movement. `None` leaves that to the layers beneath, as for the next two.
    pub solid: Option<bool>,
    /// The time that it takes to cross, where open ground takes 1.
    pub cost: Option<f64>,
    /// The share of sight that passes through it, from 0 to 1.
    pub visibility: Option<f64>,
    /// Labels of the pack's choosing.
    pub tags: Vec<String>,
    /// What can be gathered from it, and how much.
    pub resources: Vec<(String, f64)>,
    /// Anything else, by name.
    pub properties: Vec<(String, Property)>,
}

impl Gameplay {
    pub(crate) const NONE: Self = Self {
        solid: None,
        cost: None,
        visibility: None,
        tags: Vec::new(),
        resources: Vec::new(),
        properties: Vec::new(),
    };
}

pub(super) fn read(spec: &GameplaySpec, problems: &mut Problems) -> Gameplay {
    let mut properties = Vec::new();
    for (name, value) in &spec.properties {
        let value = match value {
            toml::Value::Boolean(flag) => Property::Flag(*flag),
            toml::Value::Integer(number) => Property::Integer(*number),
            toml::Value::Float(number) => Property::Number(*number),
            toml::Value::String(text) => Property::Text(text.clone()),
            other => {
                let message = format!("the property `{name}` cannot be of the type {}", other.type_str());
                problems.add(name.span(), message, "use a number, a string, true or false");
                continue;
            }
        };
        properties.push((name.get_ref().clone(), value));
    }
    let amounts = spec.resources.iter();
    Gameplay {
        solid: spec.solid,
        cost: spec.cost.as_ref().map(|cost| problems.within("a cost", cost, 0.0..=MAX_NUMBER)),
        visibility: spec.visibility.as_ref().map(|share| problems.within("a visibility", share, 0.0..=1.0)),
        tags: spec.tags.as_ref().map(|tags| tags.0.clone()).unwrap_or_default(),
        resources: amounts
            .map(|(name, amount)| (name.clone(), problems.within("an amount", amount, 0.0..=MAX_NUMBER)))
            .collect(),
        properties,
    }
}
