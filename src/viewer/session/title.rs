//! Words the window's title, which tells where the flight is.

use crate::viewer::hud::zoom_text;
use crate::viewer::modes::Modes;
use crate::{Camera, World};

pub(super) fn title(world: &World, camera: &Camera, modes: &Modes, has_unsaved: bool) -> String {
    let mut parts = vec![
        format!("tileloom {}", world.rules().id()),
        world.preset().to_owned(),
        format!("seed {}", world.seed()),
        camera.centre_cell().to_string(),
        zoom_text(camera),
    ];
    parts.extend(world.theme().map(str::to_owned));
    let pins = world.pins().count();
    if pins > 0 {
        parts.push(format!("pins {pins}"));
    }
    for (applies, state) in [(has_unsaved, "unsaved"), (modes.is_editing, "editing"), (modes.is_walking(), "walking")] {
        if applies {
            parts.push(state.to_owned());
        }
    }
    parts.join(" | ")
}
