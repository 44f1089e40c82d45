//! A generated pack of 196 tiles in one layer, none of which merge.

const TERRAINS: usize = 13;

/// Terrains that each border on a common ground. Every biome leaves the solver a choice between
/// the ground and one of them.
pub fn manifest() -> String {
    let mut text = "format = 1\nid = 'wide'\nversion = '1'\nlicense = 'CC0-1.0'\n".to_owned();
    text += "fields.height.octaves = { 256 = 0.6, 64 = 0.3, 16 = 0.1 }\n";
    text += "[[layers]]\nname = 'only'\n[[layers.terrains]]\nname = 'ground'\nweight = 4\n";
    for terrain in 1..=TERRAINS {
        text += &format!("[[layers.terrains]]\nname = 't{terrain}'\nweight = 4\nborders = [{{ on = 'ground' }}]\n");
    }
    for terrain in 1..=TERRAINS {
        text += &format!("[[biomes]]\nname = 'b{terrain}'\nterrains.only = {{ ground = 0.5, t{terrain} = 1 }}\n");
        if terrain < TERRAINS {
            text += &format!("when.height.below = {}\n", terrain as f64 / TERRAINS as f64 - 0.5);
        }
    }
    text
}
