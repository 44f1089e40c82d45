//! A renderer's methods for frames in 3D.

use std::sync::Arc;

use super::super::pages::{Pace, Placed, Selection};
use super::super::{Camera3d, Detail, FrameStats, RenderError, Renderer, Target, passes};
use super::clusters::Clusters;
use super::eye::{Effort, Eye};
use super::passes::{MOST_CLUSTERS, Passes};
use super::patches::{Choice, Walk};
use super::{Canvas, Perspective, Reliefs, shaders};
use crate::gpu::Stopwatch;
use crate::land::Land;
use crate::scene::Scene;
use crate::world::{World, WorldError};

/// On a software driver, meshes in a moving view may be wrong by this many times the pixels.
const FRUGAL_COARSENESS: f64 = 1.6;
/// More than a quadtree has levels.
const MOST_ROUNDS: usize = 40;

/// What a frame is drawn into.
#[derive(Clone, Copy)]
enum Pass {
    OfGame,
    Own { is_smooth: bool },
}

/// What its steps share.
struct Frame {
    perspective: Box<Perspective>,
    land: Arc<Land>,
    eye: Eye,
}

/// The view in 3D. One renderer can draw either view, frame by frame. An [`Actor`](crate::Actor) does not show here.
///
/// ```no_run
/// use tileloom::{Camera3d, Gpu, Pack, Renderer, World, wgpu};
///
/// # fn frames(gpu: Gpu, target: wgpu::TextureView, seconds: f64) -> Result<(), Box<dyn std::error::Error>> {
/// let mut world = World::builder(Pack::builtin("island")?.compile()?).gpu(gpu.clone()).build()?;
/// let mut renderer = Renderer::new(&gpu, &world, target.texture().format())?;
/// let height = renderer.scene(&world)?.height(&world, [0.0, 0.0]);
/// let camera = Camera3d::looking_at([0.0, height, 0.0], 0.0, -0.6, 40.0);
///
/// // In each frame:
/// world.update()?;
/// renderer.render_3d(&world, &camera, &target, seconds)?;
/// # Ok(())
/// # }
/// ```
impl Renderer {
    /// What it draws in 3D, for picking and for colliders. The first call, and the first after a change of theme, loads
    /// the meshes.
    pub fn scene(&mut self, world: &World) -> Result<&Scene, RenderError> {
        self.follow_theme(world)?;
        let perspective = self.take_perspective(world)?;
        Ok(&self.perspective.insert(perspective).scene)
    }

    /// Whether [`render_3d`](Self::render_3d) smooths edges with four samples. It does, unless the driver is software.
    pub fn set_antialiasing(&mut self, on: bool) {
        self.smooths_edges = on;
    }

    /// Prepares a frame in 3D and draws it into `target`, with a depth buffer of its own.
    pub fn render_3d(
        &mut self,
        world: &World,
        camera: &Camera3d,
        target: &wgpu::TextureView,
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare_own_3d(world, camera, [target.texture().width(), target.texture().height()], seconds)?;
        self.draw_into(target)
    }

    /// Like [`prepare`](Self::prepare), in 3D. The renderer's [`Target`] needs a depth format, and the pass has to clear
    /// that to 0: see [`Camera3d::clip_from_space`].
    pub fn prepare_3d(
        &mut self,
        world: &World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare_moving(world, camera, size, seconds, Pass::OfGame)
    }

    /// Like [`prepare_fully`](Self::prepare_fully), in 3D.
    pub fn prepare_3d_fully(
        &mut self,
        world: &mut World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare_still(world, camera, size, seconds, Pass::OfGame)
    }

    pub(crate) fn prepare_own_3d(
        &mut self,
        world: &World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare_moving(world, camera, size, seconds, Pass::Own { is_smooth: self.smooths_edges })
    }

    pub(crate) fn prepare_own_3d_fully(
        &mut self,
        world: &mut World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare_still(world, camera, size, seconds, Pass::Own { is_smooth: true })
    }

    fn prepare_moving(
        &mut self,
        world: &World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
        pass: Pass,
    ) -> Result<(), RenderError> {
        let mut frame = self.begin_3d(world, camera, size, pass, self.gpu.is_software())?;
        let pace = self.pace(world, seconds);
        let result =
            self.choose(&mut frame, world, pace).and_then(|choice| self.cull_3d(&mut frame, world, &choice, seconds));
        self.perspective = Some(frame.perspective);
        result
    }

    fn prepare_still(
        &mut self,
        world: &mut World,
        camera: &Camera3d,
        size: [u32; 2],
        seconds: f64,
        pass: Pass,
    ) -> Result<(), RenderError> {
        let mut frame = self.begin_3d(world, camera, size, pass, false)?;
        let pace = Pace { seconds, fades: false, most_paints: usize::MAX };
        let mut settle = || {
            world.wait_until_settled()?;
            // Each round makes one more level of the quadtree ready.
            let mut choice = self.choose(&mut frame, world, pace)?;
            for _ in 0..MOST_ROUNDS {
                if choice.wants.is_empty() {
                    break;
                }
                choice = self.choose(&mut frame, world, pace)?;
            }
            // Only one count is under way at a time, and it should be this frame's.
            self.collect_count(true)?;
            self.cull_3d(&mut frame, world, &choice, seconds)
        };
        let result = settle();
        self.perspective = Some(frame.perspective);
        result
    }

    /// The one that it has, or else a new one for the present art.
    fn take_perspective(&mut self, world: &World) -> Result<Box<Perspective>, RenderError> {
        if let Some(own) = self.perspective.take().filter(|own| Arc::ptr_eq(&own.scene.art, &self.painter.art)) {
            return Ok(own);
        }
        let scene = Scene::load(world.rules(), world.settings(), self.painter.art.clone())?;
        let terraces = &scene.land(world.settings()).ok_or(RenderError::WrongWorld)?.terraces;
        self.gpu.checked("setting up the view in 3D", || {
            let (clusters, reliefs) =
                (Clusters::new(&self.gpu, &scene, terraces, &self.passes.atlas)?, Reliefs::new(&self.gpu));
            let flat = passes::shaders(world.rules().compiled(), &scene.art, &self.passes.atlas, self.pool_chunks);
            let shaders = shaders::assemble(&flat, &scene, terraces, clusters.looks);
            let passes = Passes::new(&self.gpu, shaders, &self.passes, &clusters, &reliefs);
            let scene = scene.clone();
            Ok(Box::new(Perspective {
                scene,
                reliefs,
                passes,
                overhang: clusters.overhang,
                canvas: None,
                crowding: 1.0,
            }))
        })?
    }

    /// Works out the view, and has the world stream around it.
    fn begin_3d(
        &mut self,
        world: &World,
        camera: &Camera3d,
        size: [u32; 2],
        pass: Pass,
        is_frugal: bool,
    ) -> Result<Frame, RenderError> {
        let target: Target = match pass {
            Pass::Own { is_smooth } => Canvas::target_for(self.passes.target.format, is_smooth),
            Pass::OfGame => {
                Some(self.passes.target).filter(|own| own.depth_format.is_some()).ok_or(RenderError::NeedsDepth)?
            }
        };
        self.begin(world, size, true)?;
        self.collect_count(false)?;
        let mut perspective = self.take_perspective(world)?;
        self.gpu.checked("making a target", || {
            perspective.passes.aim_at(&self.gpu, target);
            let known = perspective.canvas.take().filter(|own| own.target == target && own.size == size);
            let is_own = matches!(pass, Pass::Own { .. });
            perspective.canvas = is_own.then(|| known.unwrap_or_else(|| Canvas::new(&self.gpu, target, size)));
        })?;
        let is_crowded = self.stats.instances as usize > MOST_CLUSTERS * 3 / 4;
        perspective.crowding = (perspective.crowding * if is_crowded { 1.1 } else { 0.999 }).clamp(1.0, 64.0);
        let effort = Effort {
            is_frugal,
            pool_chunks: self.pool_chunks,
            shadow_texels: perspective.passes.shadow_texels(),
            coarseness: perspective.crowding * if is_frugal { FRUGAL_COARSENESS } else { 1.0 },
        };
        let land = perspective.scene.land(world.settings()).ok_or(RenderError::WrongWorld)?;
        let eye = Eye::new(camera, size, &land, effort);
        self.stream((eye.anchor, [eye.stream_reach().unwrap_or(0); 2]), eye.stream_reach().is_some());
        Ok(Frame { perspective, land, eye })
    }

    /// Chooses the patches that are ready, and starts on those that are missed.
    fn choose(&mut self, frame: &mut Frame, world: &World, pace: Pace) -> Result<Choice, RenderError> {
        let (gpu, Frame { perspective, land, eye }) = (self.gpu.clone(), frame);
        let (overhang, reliefs) = (perspective.overhang, &mut perspective.reliefs);
        gpu.checked("preparing a frame", || {
            self.restyle(world.settings());
            self.pages.begin_frame();
            reliefs.begin_frame(land);
            for page in
                reliefs.collect(&gpu, !pace.fades).map_err(WorldError::from)?.iter().filter(|page| page.level == 0)
            {
                self.stacks.outdate(page.first.chunk());
            }
            // The coarsest pages are made at once, so there are no holes.
            let mut selection = Selection::default();
            for page in eye.roots() {
                if !reliefs.has(page) {
                    reliefs.add_now(&gpu, page);
                }
                if self.pages.keep_overview(page).is_none() {
                    let slot = self.pages.claim_overview(page, f64::NEG_INFINITY);
                    selection.overview_to_paint.extend(slot.map(|slot| Placed { page, slot, alpha: 0.0 }));
                }
            }
            let choice = Walk { eye, world, pages: &mut self.pages, reliefs, pace, overhang }.choose();
            reliefs.request(world.workers(), choice.wants.iter().map(|want| want.page), !pace.fades);
            for page in choice.wants.iter().filter(|want| want.needs_paint).map(|want| want.page).take(pace.most_paints)
            {
                if page.level > 0 {
                    let slot = self.pages.claim_overview(page, f64::NEG_INFINITY);
                    selection.overview_to_paint.extend(slot.map(|slot| Placed { page, slot, alpha: 0.0 }));
                } else if let Some(snapshot) = world.chunk(page.first.chunk()) {
                    let placed = Placed { page, slot: snapshot.slot(), alpha: 0.0 };
                    self.pages.claim_chunk(world, &placed, f64::NEG_INFINITY);
                    self.stacks.outdate(page.first.chunk());
                    selection.chunks_to_paint.push(placed);
                }
            }
            self.upload_chunks(world, &selection);
            self.paint(world, &selection);
            Ok(choice)
        })?
    }

    fn cull_3d(&mut self, frame: &mut Frame, world: &World, choice: &Choice, seconds: f64) -> Result<(), RenderError> {
        let (gpu, Frame { perspective, land, eye }) = (self.gpu.clone(), frame);
        let (patches, stack_jobs) = choice.patches(eye, &mut self.stacks);
        gpu.checked("preparing a frame", || {
            perspective.passes.upload(&gpu, &eye.uniforms(&perspective.scene, land, &choice.gaps(), seconds), &patches);
            gpu.write(&self.passes.resources.buffers.stack_jobs, 0, &stack_jobs);
            let mut encoder = gpu.encoder("cull in 3D");
            let mut pass = Stopwatch::compute_pass(self.stopwatch.as_ref(), &mut encoder, "cull in 3D", 1);
            if !stack_jobs.is_empty() {
                self.passes.stack(&mut pass, stack_jobs.len());
            }
            perspective.passes.cull(&mut pass, patches.len() as u32, !stack_jobs.is_empty());
            drop(pass);
            perspective.passes.cast_shadows(&mut encoder);
            self.submit_counted(encoder, &perspective.passes.draw_arguments);
        })?;
        let shows_tiles = eye.is_in_range(0, 0.0);
        self.stats = FrameStats {
            draw_calls: 0,
            rectangles: patches.len() as u32,
            complete: world.is_settled() && !choice.wants.iter().any(|want| want.is_seen),
            detail: Detail {
                tiles: 100 * u8::from(shows_tiles),
                overview: 100 * u8::from(!shows_tiles),
                ..Detail::default()
            },
            ..self.stats
        };
        Ok(())
    }
}
