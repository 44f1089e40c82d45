//! ghx_proc_gen on a pack's own pairs and weights: 32×32 cells, with a level for each layer.

use std::sync::Arc;
use std::time::Instant;

use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::ModelCollection;
use ghx_proc_gen::generator::node_heuristic::NodeSelectionHeuristic;
use ghx_proc_gen::generator::rules::{Rules as PeerRules, RulesBuilder};
use ghx_proc_gen::generator::socket::{SocketCollection, SocketsCartesian3D};
use ghx_proc_gen::generator::{ModelSelectionHeuristic, RngMode};
use ghx_proc_gen::ghx_grid::cartesian::coordinates::Cartesian3D;
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use ghx_proc_gen::ghx_grid::direction::Direction;
use tileloom::Rules;

use crate::Result;

const SIDE: u32 = 32;
const MAPS: u64 = 4;

pub struct Peer {
    rules: Arc<PeerRules<Cartesian3D>>,
    layers: u32,
}

impl Peer {
    pub fn new(rules: &Rules) -> Result<Self> {
        let (mut sockets, mut models, mut faces) =
            (SocketCollection::new(), ModelCollection::<Cartesian3D>::new(), Vec::new());
        for tile in rules.layers().flat_map(|layer| rules.tiles(layer)) {
            let own @ [x_pos, x_neg, y_pos, y_neg, z_pos, z_neg] = std::array::from_fn(|_| sockets.create());
            models
                .create(SocketsCartesian3D::Simple { x_pos, x_neg, y_pos, y_neg, z_pos, z_neg })
                .with_weight(rules.tile_weight(tile) as f32);
            faces.push(own);
        }
        for link in rules.links() {
            let (from, to) = match link.offset {
                [1, 0] => (0, 1),
                [0, 1] => (2, 3),
                _ if link.a.index() == link.b.index() + 1 => (5, 4),
                _ if link.pairs.len() == rules.tiles(link.a).len() * rules.tiles(link.b).len() => continue,
                _ => return Err("the peer cannot link layers that do not touch".into()),
            };
            for [a, b] in link.pairs {
                sockets.add_connection(faces[a.index()][from], [faces[b.index()][to]]);
            }
        }
        let built = RulesBuilder::new_cartesian_3d(models, sockets).with_rotation_axis(Direction::ZForward).build()?;
        Ok(Self { rules: Arc::new(built), layers: rules.layers().len() as u32 })
    }

    /// With and without setting up a generator for each map. Compiling the rules counts in neither.
    pub fn cells_per_second(&self, round: u64) -> Result<[f64; 2]> {
        let (mut whole, mut solving) = (0.0, 0.0);
        for seed in round * MAPS..(round + 1) * MAPS {
            let start = Instant::now();
            let mut generator = GeneratorBuilder::new()
                .with_shared_rules(self.rules.clone())
                .with_grid(CartesianGrid::new_cartesian_3d(SIDE, SIDE, self.layers, false, false, false))
                .with_node_heuristic(NodeSelectionHeuristic::MinimumRemainingValue)
                .with_model_heuristic(ModelSelectionHeuristic::WeightedProbability)
                .with_rng(RngMode::Seeded(seed))
                .build()?;
            let set_up = Instant::now();
            std::hint::black_box(generator.generate_grid()?);
            whole += start.elapsed().as_secs_f64();
            solving += set_up.elapsed().as_secs_f64();
        }
        Ok([whole, solving].map(|seconds| f64::from(SIDE * SIDE) * MAPS as f64 / seconds))
    }
}
