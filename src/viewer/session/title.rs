//! Words the window's title, which tells where the flight is.

use crate::World;
use crate::explore::Pilot;
use crate::viewer::hud::view_text;
use crate::viewer::modes::Modes;

pub(super) fn title(world: &World, pilot: &Pilot, modes: &Modes, has_unsaved: bool) -> String {
    let mut parts = vec![
        format!("tileloom {}", world.rules().id()),
        world.preset().to_owned(),
        format!("seed {}", world.seed()),
        pilot.camera().centre_cell().to_string(),
        view_text(pilot),
    ];
    parts.extend(world.theme().map(str::to_owned));
    let pins = world.pins().count();
    if pins > 0 {
        parts.push(format!("pins {pins}"));
    }
    let is_walking = modes.is_walking() || pilot.is_walking();
    for (applies, state) in [(has_unsaved, "unsaved"), (modes.is_editing, "editing"), (is_walking, "walking")] {
        if applies {
            parts.push(state.to_owned());
        }
    }
    parts.join(" | ")
}
