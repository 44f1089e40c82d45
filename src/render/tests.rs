//! The renderer's shaders against their Rust structs, and its pools against the largest views.

use super::frame::{Frame, Instance, NearChunk, PaintJob, Rect, StackJob};
use super::pages::{OVERVIEW_SLOTS, Pace, Pages};
use super::shaders::Shaders;
use super::style::Style;
use super::view::View;
use crate::art::Art;
use crate::gpu::inspect::layout;
use crate::{Camera, Cell, Pack, World};

#[test]
fn shaders_match_their_structs_and_fit_the_default_limits() {
    ["overworld", "hexworld", "island"].into_iter().for_each(inspect_shaders);
}

fn inspect_shaders(pack: &str) {
    let rules = Pack::builtin(pack).unwrap().compile().unwrap();
    let art = Art::load(&rules, &crate::appearance::Theme::none(&rules.appearance().source).into()).unwrap();
    let shaders = Shaders { rules: rules.compiled(), art: &art, cell_texels: 64, pages_across: 9 };
    for (_, shader) in shaders.paint() {
        shader.inspect(&[
        layout!(PaintJob: x y level slot window neighbours map_overlay touches),
        layout!(Style: variant_key shade_field relief flat_below ramp_stops first_shade_octave end_shade_octave is_3d table_starts ramp tints jitters skin_tables colors),
    ]);
    }
    shaders.cull().inspect(&[
        layout!(Rect: x y side kind slot stack_slot alpha),
        layout!(StackJob: x y slot stack_slot),
        layout!(NearChunk: slot alpha),
        layout!(Instance: corners source bounds kind layer tint alpha),
    ]);
    shaders.draw().inspect(&[
        layout!(Frame: steps screen anchor_pixels anchor grid_first grid_size zoom seconds rect_count mip_level inset sharpness near_alpha actor_frame actor_feet),
    ]);
}

#[test]
fn every_view_fits_the_pools_and_its_levels_fade_smoothly() {
    let world = World::builder(Pack::builtin("meadow").unwrap().compile().unwrap()).build().unwrap();
    for size in [[1, 1], [1280, 720], [1920, 1080], [3840, 2160], [7680, 4320], [16_384, 100]] {
        let view =
            |step: i32| View::new(&Camera::new(Cell::new(7, 7), (f64::from(step) / 50.0).exp2()), size, [2, 3], 4096);
        for step in -300..400 {
            let (here, next) = (view(step), view(step + 1));
            assert!(
                (here.near_alpha - next.near_alpha).abs() < 0.12 && (here.chunk_alpha - next.chunk_alpha).abs() < 0.1,
                "{size:?} at {step}"
            );
            let on_screen: u32 = here.visible.size().map(|cells| cells / 32 + 2).iter().product();
            assert!(here.chunk_alpha == 0.0 || on_screen <= 4096, "{size:?} at {step}");
            if step % 17 == 0 {
                let painted = Pages::new(4096).select(
                    &here,
                    &world,
                    Pace { seconds: 0.0, fades: false, most_paints: usize::MAX },
                );
                assert!(painted.overview_to_paint.len() < OVERVIEW_SLOTS, "{size:?} at {step}");
            }
        }
    }
}

#[cfg(feature = "svg")]
#[test]
fn an_actor_is_sorted_among_the_props() {
    let Some(gpu) = crate::skip::gpu() else { return };
    let pack = "format = 1\nid = 't'\nversion = '1'\nlicense = 'CC0-1.0'\n[[layers]]\nname = 'l'\nupright = true\n\
        tiles = [{ name = 'none' }, { name = 'wall', weight = 0, size = [3, 3], sprite = '#00ff00' }]";
    let mut world = World::builder(Pack::from_toml(pack).unwrap().compile().unwrap()).pool_chunks(64).build().unwrap();
    world.pin(Cell::new(-1, 0), "wall").unwrap();
    let mut offscreen = crate::Offscreen::new(&gpu, &world, [128; 2]).unwrap();
    let sheet =
        br#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="32"><rect width="16" height="32"/></svg>"#;
    let actor = |frames, feet, cell_pixels| crate::Actor::from_sheet("actor.svg", sheet, frames, feet, cell_pixels);
    let unfit =
        [(0, [0.0; 2], 32.0), (3, [0.0; 2], 32.0), (1, [8.0, 33.0], 32.0), (1, [0.0; 2], 7.0), (1, [0.0; 2], f64::NAN)];
    assert!(unfit.into_iter().all(|(frames, feet, cell_pixels)| actor(frames, feet, cell_pixels).is_err()));
    let (format, actor) = (wgpu::TextureFormat::Rgba8Unorm, actor(1, [8.0, 30.0], 32.0).unwrap());
    offscreen.renderer = crate::Renderer::with_actor(&gpu, &world, format, actor).unwrap();
    let mut wall_pixels = |feet: Option<[f64; 2]>| {
        offscreen.renderer.place_actor(feet.map(|feet| (feet, 0)));
        let stats = offscreen.settled_frame(&mut world, &Camera::new(Cell::default(), 32.0), 0.0).unwrap();
        assert_eq!(stats.draw_calls, 1);
        offscreen.pixels().unwrap().chunks(4).filter(|pixel| pixel == &[0, 255, 0, 255]).count()
    };
    let [alone, behind, in_front] = [None, Some([0.5, 0.6]), Some([0.5, 0.8])].map(&mut wall_pixels);
    assert!(behind == alone && in_front + 200 < alone, "{alone} {behind} {in_front}");
}
