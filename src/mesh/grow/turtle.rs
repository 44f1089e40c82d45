//! Rewrites an L-system's axiom, and lets a turtle walk the word to give a tree's skeleton.

use glam::{Mat3, Vec3};

use super::random::Random;
use super::shapes::rotation;
use crate::appearance::{Grammar, Symbol};

/// The share by which each length and angle varies.
const JITTER: f32 = 0.14;
/// In degrees.
const ROLL_JITTER: f32 = 14.0;

/// A place where the turtle has stood.
pub(super) struct Node {
    pub position: Vec3,
    parent: usize,
    /// The length of the wood from its parent.
    pub length: f32,
    /// The length of all the wood that it carries, and something for the leaves.
    pub load: f32,
}

/// Where leaves come out.
pub(super) struct Sprig {
    pub position: Vec3,
    pub heading: Vec3,
    pub radius: f32,
}

pub(super) struct Skeleton {
    /// The foot is first, and each comes after its parent.
    pub nodes: Vec<Node>,
    /// The nodes of each unbroken run of wood, from its fork to its tip.
    pub limbs: Vec<Vec<usize>>,
    pub sprigs: Vec<Sprig>,
}

#[derive(Clone, Copy)]
struct Turtle {
    node: usize,
    limb: Option<usize>,
    /// Its heading is the y axis.
    frame: Mat3,
    scale: f32,
}

pub(super) fn rewrite(grammar: &Grammar, random: &mut Random) -> Vec<Symbol> {
    let mut word = grammar.axiom.clone();
    for _ in 0..grammar.steps {
        let mut next = Vec::new();
        for symbol in word {
            match symbol {
                Symbol::Bud(letter) if let Some(words) = grammar.rules.get(&letter) => {
                    next.extend(&words[random.below(words.len())]);
                }
                _ => next.push(symbol),
            }
        }
        word = next;
    }
    word
}

/// The turtle starts at the origin, heading up. Each piece of wood strays by up to `crook` degrees.
pub(super) fn walk(word: &[Symbol], crook: f32, random: &mut Random) -> Skeleton {
    let mut nodes = vec![Node { position: Vec3::ZERO, parent: 0, length: 0.0, load: 0.0 }];
    let mut limbs: Vec<Vec<usize>> = Vec::new();
    let mut sprigs = Vec::new();
    let mut turtle = Turtle { node: 0, limb: None, frame: rotation(Vec3::Y, random.within(180.0)), scale: 1.0 };
    let mut forks = Vec::new();
    for &symbol in word {
        let jitter = 1.0 + random.within(JITTER);
        let position = nodes[turtle.node].position;
        match symbol {
            Symbol::Wood(length) => {
                turtle.frame *= rotation(Vec3::X, random.within(crook)) * rotation(Vec3::Z, random.within(crook));
                let length = length * turtle.scale * jitter;
                let limb = *turtle.limb.get_or_insert_with(|| {
                    limbs.push(vec![turtle.node]);
                    limbs.len() - 1
                });
                let position = position + turtle.frame.y_axis * length;
                nodes.push(Node { position, parent: turtle.node, length, load: 0.0 });
                turtle.node = nodes.len() - 1;
                limbs[limb].push(turtle.node);
            }
            Symbol::Move(length) => {
                let position = position + turtle.frame.y_axis * length * turtle.scale * jitter;
                nodes.push(Node { position, parent: turtle.node, length: 0.0, load: 0.0 });
                turtle.node = nodes.len() - 1;
                turtle.limb = None;
            }
            Symbol::Leaves(radius) => {
                let radius = radius * turtle.scale * (1.0 + jitter) / 2.0;
                sprigs.push(Sprig { position, heading: turtle.frame.y_axis, radius });
                nodes[turtle.node].load += radius / 4.0;
            }
            Symbol::Yaw(degrees) => turtle.frame *= rotation(Vec3::Z, degrees * jitter),
            Symbol::Pitch(degrees) => turtle.frame *= rotation(Vec3::X, degrees * jitter),
            Symbol::Roll(degrees) => turtle.frame *= rotation(Vec3::Y, degrees + random.within(ROLL_JITTER)),
            Symbol::Scale(factor) => turtle.scale = (turtle.scale * factor).clamp(0.01, 100.0),
            Symbol::Push => {
                forks.push(turtle);
                turtle.limb = None;
            }
            Symbol::Pop => turtle = forks.pop().unwrap_or(turtle),
            Symbol::Bud(_) => {}
        }
    }
    for index in (1..nodes.len()).rev() {
        let Node { parent, length, load, .. } = nodes[index];
        nodes[parent].load += length + load;
    }
    Skeleton { nodes, limbs, sprigs }
}

impl Skeleton {
    /// Bends it so that its top moves by `shift` times its height. It leans most at its foot.
    pub fn lean(&mut self, shift: Vec3) {
        let height = self.nodes.iter().map(|node| node.position.y).fold(1e-3, f32::max);
        let nodes = self.nodes.iter_mut().map(|node| &mut node.position);
        for position in nodes.chain(self.sprigs.iter_mut().map(|sprig| &mut sprig.position)) {
            let rise = (position.y / height).max(0.0);
            *position += shift * height * rise * (2.0 - rise);
        }
    }
}
