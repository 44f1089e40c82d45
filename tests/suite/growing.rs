//! Trees and rocks grow from a pack's keys, and bad keys get errors that name them.

use tileloom::{Scene, World};

use crate::support::{compile, refusal};

fn pack(mesh: &str) -> String {
    format!("[[layers]]\nname = 'props'\n[[layers.tiles]]\nname = 'plant'\n{mesh}")
}

fn scene(mesh: &str) -> Result<Scene, String> {
    Scene::new(&World::builder(compile(&pack(mesh))).build().unwrap()).map_err(|error| error.to_string())
}

#[test]
fn every_example_of_the_guide_grows() {
    let blocks = include_str!("../../docs/growing.md").split("```toml\n").skip(1);
    let mut examples = Vec::new();
    for block in blocks.map(|block| block.split("```").next().unwrap()) {
        if block.starts_with("mesh =") { examples.extend(block.lines()) } else { examples.push(block) }
    }
    assert!(examples.len() > 20);
    for example in examples {
        let scene = scene(example).unwrap();
        assert!(scene.models().len() >= 2, "{example}");
        for model in scene.models() {
            let counts = Vec::from_iter(model.levels().map(|mesh| mesh.triangle_count()));
            assert!(counts[0] >= 64 && counts[counts.len() - 1] <= 16, "{example}: {counts:?}");
        }
    }
}

#[test]
fn neighbouring_seeds_share_no_variant() {
    let scene = scene("mesh = [{ rock = {}, seed = 0 }, { rock = {}, seed = 1 }]").unwrap();
    let meshes = Vec::from_iter(scene.models().iter().map(|model| model.levels().next().unwrap()));
    assert_eq!(meshes.len(), 8);
    assert!((1..8).all(|index| !meshes[..index].contains(&meshes[index])));
}

#[test]
fn each_fault_is_named() {
    for (keys, expected) in [
        ("tree.kind = 'elm'", "unknown variant `elm`, expected one of `oak`"),
        ("tree.hieght = 2", "unknown field `hieght`"),
        ("tree.height = 0", "pack.toml:9: a tree's height cannot be 0"),
        ("tree.width = nan", "a tree's width cannot be NaN"),
        ("tree.trunk = 4", "trunk cannot be 4"),
        ("tree.leaves = 'green'", "`green` is not a colour"),
        ("rock.height = 1e9", "a rock's height cannot be 1000000000"),
        ("rock.snow = -1", "snow cannot be -1"),
        ("tree.steps = 2", "need an `axiom`"),
        ("tree.axiom = 'F[F'", "these brackets do not pair up"),
        ("tree.axiom = 'F]F['", "these brackets do not pair up"),
        ("tree.axiom = 'Fé'", "`é` is not a symbol"),
        ("tree.axiom = 'F(1'", "lacks a `)`"),
        ("tree.axiom = 'F(inf)'", "cannot have `(inf)`"),
        ("tree = { axiom = 'F', rules.F = 'FF' }", "no rule can replace `F`"),
        ("tree = { axiom = 'A', rules.A = 'FA', steps = 4000000000 }", "steps cannot be 4000000000"),
        ("tree = { axiom = 'A', rules.A = 'F | AAAAAAAA', steps = 8 }", "more than 2048 symbols"),
    ] {
        let error = refusal(&pack(&format!("mesh = {{ {keys} }}")));
        assert!(error.contains(expected), "{keys}: {error}");
    }
    let error = scene("mesh = { tree.axiom = 'A' }").unwrap_err();
    assert!(error.contains("has no triangles"), "{error}");
}
