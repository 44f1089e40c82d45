//! Lays out the scene: a root, with a group for the land, one for the water and one for each layer's instances.

use std::f32::consts::FRAC_PI_2;
use std::io;

use glam::{Affine3A, DVec3, Quat, Vec3};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{self, Index, Node};

use super::document::Document;
use super::meshes::Meshes;
use super::shades::Shades;
use crate::export::error::{Interruption, at_most};
use crate::{Instance, Mesh, Model, Region, Rules, Scene, Scenery};

/// Each is a node, which takes a few hundred bytes of memory.
const MAX_INSTANCES: u64 = 1 << 21;

pub(super) struct Nodes<'a> {
    scene: &'a Scene,
    rules: Rules,
    /// The place in space that is the file's origin.
    origin: DVec3,
    meshes: Meshes,
    land: Vec<Index<Node>>,
    water: Vec<Index<Node>>,
    /// With their positions from the file's origin, and their shades.
    instances: Vec<(Instance, usize)>,
    /// For each model.
    shades: Vec<Shades>,
}

impl<'a> Nodes<'a> {
    pub fn new(scene: &'a Scene, rules: Rules, region: Region) -> Self {
        let [east, south] = rules.grid().to_ground([region.first().x, region.first().y].map(f64::from));
        Self {
            scene,
            rules,
            origin: DVec3::new(east, 0.0, south),
            meshes: Meshes::new(scene.cell_size() as f32),
            land: Vec::new(),
            water: Vec::new(),
            instances: Vec::new(),
            shades: vec![Shades::default(); scene.models().len()],
        }
    }

    /// Writes the land and the water of a part. Its instances wait until all shades are known.
    pub fn add(&mut self, part: Region, scenery: Scenery) -> Result<(), Interruption> {
        let corner = (DVec3::from(scenery.origin) - self.origin).as_vec3();
        let land = self.sheet(format!("land {}", part.first()), &scenery.land, corner, false)?;
        self.land.extend(land);
        let water = self.sheet(format!("water {}", part.first()), &scenery.water, corner, true)?;
        self.water.extend(water);
        for mut instance in scenery.instances {
            instance.position = (corner + Vec3::from(instance.position)).into();
            let shade = self.shades[instance.model].add(instance.tint);
            self.instances.push((instance, shade));
        }
        at_most("instances", self.instances.len() as u64, MAX_INSTANCES).map_err(Interruption::by)
    }

    /// The node of a part's land or water, unless it has none.
    fn sheet(&mut self, name: String, mesh: &Mesh, corner: Vec3, is_water: bool) -> io::Result<Option<Index<Node>>> {
        let mut shapes = self.meshes.shapes(mesh, Vec3::ONE)?;
        for shape in &mut shapes {
            shape.surface.is_water = is_water;
        }
        let Some(mesh) = self.meshes.mesh(&name, &shapes, Vec3::ONE) else { return Ok(None) };
        let node = Node { name: Some(name), mesh: Some(mesh), translation: self.in_units(corner), ..Node::default() };
        Ok(Some(self.meshes.document.root.push(node)))
    }

    pub fn finish(mut self) -> io::Result<Document> {
        let meshes = Result::<Vec<_>, _>::from_iter((0..self.shades.len()).map(|model| self.shaded_meshes(model)))?;
        let mut layers = vec![Vec::new(); self.rules.layers().len()];
        for (instance, shade) in &self.instances {
            let node = Node {
                name: Some(self.rules.tile_name(instance.tile).to_owned()),
                mesh: meshes[instance.model][*shade],
                translation: self.in_units(instance.position.into()),
                rotation: (instance.turn != 0.0).then(|| UnitQuaternion(Quat::from_rotation_y(instance.turn).into())),
                scale: (instance.scale != 1.0).then_some([instance.scale; 3]),
                ..Node::default()
            };
            let layer = self.rules.compiled().layer_of(instance.tile.index());
            layers[layer].push(self.meshes.document.root.push(node));
        }

        let Self { rules, land, water, meshes: Meshes { mut document, .. }, .. } = self;
        let root = &mut document.root;
        let layers = rules.layers().map(|layer| rules.layer_name(layer)).zip(layers);
        let groups = [("land", land), ("water", water)].into_iter().chain(layers).filter(|(_, own)| !own.is_empty());
        let groups = Vec::from_iter(groups.map(|(name, children)| root.push(group(name, children))));
        let nodes = vec![root.push(group(rules.id(), groups))];
        root.scene = Some(root.push(json::Scene { name: None, nodes, extensions: None, extras: Default::default() }));
        root.asset.generator = Some("tileloom".to_owned());
        Ok(document)
    }

    /// A mesh for each shade of a model. One that has no instance is not written.
    fn shaded_meshes(&mut self, model: usize) -> io::Result<Vec<Option<Index<json::Mesh>>>> {
        let (model, shades) = (&self.scene.models()[model], &self.shades[model]);
        if shades.means().next().is_none() {
            return Ok(Vec::new());
        }
        let brightening = shades.brightening();
        let shapes = self.meshes.shapes(&standing_still(model), brightening)?;
        Ok(shades.means().map(|tint| self.meshes.mesh(model.name(), &shapes, tint / brightening)).collect())
    }

    fn in_units(&self, position: Vec3) -> Option<[f32; 3]> {
        Some((position * self.scene.cell_size() as f32).into())
    }
}

fn group(name: &str, children: Vec<Index<Node>>) -> Node {
    Node { name: Some(name.to_owned()), children: (!children.is_empty()).then_some(children), ..Node::default() }
}

/// A model's finest mesh. Nothing in glTF turns to the camera, so a billboard is crossed with a second one.
fn standing_still(model: &Model) -> Mesh {
    let mut mesh = model.levels().next().cloned().unwrap_or_default();
    if model.is_billboard() {
        let mut turned = mesh.clone();
        turned.transform(Affine3A::from_rotation_y(FRAC_PI_2));
        for (own, other) in mesh.primitives.iter_mut().zip(turned.primitives) {
            let first = own.vertices.len() as u32;
            own.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            own.vertices.extend(other.vertices);
        }
    }
    mesh
}
