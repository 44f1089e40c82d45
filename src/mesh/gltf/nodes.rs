//! Walks a file's nodes, to find which meshes stand where.

use glam::{DAffine3, DMat4, DQuat, DVec3};
use gltf::json::{Index, Mesh, Node, Root};

use super::accessor::Accessor;
use super::fault::{Fault, damaged, entry, too_many};
use super::file::File;

/// The most nodes, instances and primitives in a piece, each counted as often as it is used.
const MAX_PARTS: usize = 65_536;

/// The meshes of the file's scene, or of one node of it, with where each stands.
pub(super) fn placed<'a>(file: &'a File, node: Option<&str>) -> Result<Vec<(&'a Mesh, DAffine3)>, Fault> {
    let root = &file.root;
    let mut open = match node {
        Some(name) => vec![named(root, name)?],
        None => Vec::from_iter(tops(root).into_iter().rev().map(|top| (top, DAffine3::IDENTITY, 0))),
    };
    let mut placed = Vec::new();
    let mut parts = 0usize;
    let mut count = |more: usize| {
        parts = parts.saturating_add(more);
        if parts > MAX_PARTS { Err(too_many("nodes, instances and primitives", MAX_PARTS)) } else { Ok(()) }
    };
    count(open.len())?;
    while let Some((index, above, depth)) = open.pop() {
        let node = entry(&root.nodes, index, "node")?;
        if depth >= root.nodes.len() {
            return Err(damaged("a node contains itself"));
        }
        let transform = above * own_transform(node);
        let children = node.children.as_deref().unwrap_or_default();
        count(children.len())?;
        open.extend(children.iter().rev().map(|&child| (child, transform, depth + 1)));
        let Some(mesh) = node.mesh else { continue };
        let mesh = entry(&root.meshes, mesh, "mesh")?;
        for instance in instances(file, node)? {
            count(mesh.primitives.len().max(1))?;
            placed.push((mesh, transform * instance));
        }
    }
    Ok(placed)
}

/// The nodes of the scene or, without one, all that are no child.
fn tops(root: &Root) -> Vec<Index<Node>> {
    let scene = root.scene.and_then(|index| root.get(index)).or(root.scenes.first());
    if let Some(scene) = scene.filter(|scene| !scene.nodes.is_empty()) {
        return scene.nodes.clone();
    }
    let parents = parents(root);
    (0..root.nodes.len()).filter(|&node| parents[node].is_none()).map(|node| Index::new(node as u32)).collect()
}

fn parents(root: &Root) -> Vec<Option<usize>> {
    let mut parents = vec![None; root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().filter(|child| child.value() < root.nodes.len()) {
            parents[child.value()] = Some(parent);
        }
    }
    parents
}

/// A node, and what puts it at the origin, as turned and scaled as it is in the scene.
fn named(root: &Root, name: &str) -> Result<(Index<Node>, DAffine3, usize), Fault> {
    let Some(node) = root.nodes.iter().position(|node| node.name.as_deref() == Some(name)) else {
        let names = Vec::from_iter(root.nodes.iter().filter_map(|node| node.name.as_deref()).take(12));
        let fix =
            if names.is_empty() { "name the file alone".to_owned() } else { format!("it has {}", names.join(", ")) };
        return Err([format!("it has no node `{name}`"), fix]);
    };
    let parents = parents(root);
    let mut above = DAffine3::IDENTITY;
    for parent in std::iter::successors(parents[node], |&parent| parents[parent]).take(root.nodes.len()) {
        above = own_transform(&root.nodes[parent]) * above;
    }
    above.translation = -(above.matrix3 * own_transform(&root.nodes[node]).translation);
    Ok((Index::new(node as u32), above, 0))
}

fn own_transform(node: &Node) -> DAffine3 {
    if let Some(matrix) = node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from)));
    }
    compose(
        node.scale.map(|scale| scale.map(f64::from)),
        node.rotation.map(|rotation| rotation.0.map(f64::from)),
        node.translation.map(|translation| translation.map(f64::from)),
    )
}

fn compose(scale: Option<[f64; 3]>, rotation: Option<[f64; 4]>, translation: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map(DQuat::from_array).filter(|rotation| rotation.length_squared().is_normal());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::normalize),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// Where `EXT_mesh_gpu_instancing` repeats a node's mesh. Without it, the mesh stands once.
fn instances<'a>(file: &'a File, node: &Node) -> Result<impl Iterator<Item = DAffine3> + use<'a>, Fault> {
    let instancing = node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let open = |name: &str, width| {
        let index = instancing.and_then(|own| own["attributes"][name].as_u64());
        index.map(|index| Accessor::new(file, Index::new(index as u32), width)).transpose()
    };
    let [scales, rotations, translations] = [open("SCALE", 3)?, open("ROTATION", 4)?, open("TRANSLATION", 3)?];
    let count = [&scales, &rotations, &translations].into_iter().flatten().map(|accessor| accessor.count).min();
    Ok((0..count.unwrap_or(1)).map(move |instance| {
        compose(
            scales.as_ref().and_then(|all| all.get(instance)),
            rotations.as_ref().and_then(|all| all.get(instance)),
            translations.as_ref().and_then(|all| all.get(instance)),
        )
    }))
}
