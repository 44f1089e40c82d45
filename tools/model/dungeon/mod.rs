//! The meshes of `dungeon` and `ice_dungeon`.

mod caves;
mod colours;
mod fixtures;
mod furniture;
mod litter;
mod masonry;
mod passages;
mod things;

use crate::glb::Glb;

pub fn write() -> std::io::Result<()> {
    let mut walls = Glb::default();
    masonry::add(&mut walls);
    caves::add(&mut walls);
    passages::add(&mut walls);
    walls.write("assets/packs/dungeon/art/walls.glb")?;

    let mut props = Glb::default();
    furniture::add(&mut props);
    fixtures::add(&mut props);
    litter::add(&mut props);
    props.write("assets/packs/dungeon/art/props.glb")?;

    let mut ice = Glb::default();
    ice.add("icicles", &things::crystals(crate::palette::ICE, 3).sized(0.45));
    ice.write("assets/packs/ice_dungeon/ice.glb")
}
