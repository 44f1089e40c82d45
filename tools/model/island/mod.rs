//! The meshes of `island`.

mod ground;
mod props;

pub use props::boat;

pub fn write() -> std::io::Result<()> {
    ground::pieces().write("assets/packs/island/art/ground.glb")?;
    props::pieces().write("assets/packs/island/art/props.glb")
}
