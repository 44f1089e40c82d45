//! Draws a world with one indirect, instanced draw call.
//!
//! Each frame, `view` works out the levels of detail, `pages` chooses what to draw and paint, and
//! `passes` paints, culls and draws on the device. `perspective` drapes the same pages over the land, for the view in 3D.
//!
//! A chunk's ground is one quad on every grid, and its stacks stay in a texture while it is near. A change of theme
//! rebuilds the atlas and drops the pages, but keeps the chunks.

mod actor;
mod atlas;
mod camera;
mod camera3d;
mod error;
mod flight;
mod frame;
mod map_overlay;
mod offscreen;
mod pages;
mod passes;
mod perspective;
mod resources;
mod shaders;
mod style;
mod target;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

pub use actor::Actor;
use actor::Pose;
pub use camera::Camera;
pub use camera3d::Camera3d;
pub use error::RenderError;
pub use flight::{Flight, FrameTimes};
use frame::{PaintJob, Sampling, Stacks, Uploads};
use map_overlay::MapOverlays;
pub use offscreen::Offscreen;
use pages::{Pace, Pages, Selection};
use passes::{MAX_POOL_CHUNKS, Passes, Shows};
use perspective::Perspective;
use resources::MOST_PAINT_JOBS;
use style::Style;
pub use target::Target;
pub use view::Detail;
use view::View;

use crate::art::{Art, BACKDROP, Painter};
use crate::fields::Lattice;
use crate::gpu::{Gpu, GpuError, Readback, Stopwatch, UNIFORM_STRIDE};
use crate::grid::{Cell, Chunk};
use crate::solve::{STILL_BUDGET_SCALE, Settings, chunk_len};
use crate::world::{STILL_UPDATES, ViewFocus, World};

/// Pages painted in a frame, beyond those needed to leave no hole.
const HARDWARE_PAINTS: usize = 256;
const SOFTWARE_PAINTS: usize = 10;
/// A new seed, preset or theme starts from nothing, so its first frame paints this many times as much.
const FIRST_FRAME_BUDGET_SCALE: usize = 4;
/// A second mip level is free on hardware, and a quarter of the frame on a software driver.
const SOFTWARE_MIP_BLEND: f64 = 0.08;

/// What the latest frame took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Draw calls made for the world.
    pub draw_calls: u32,
    /// Rectangles of chunks and of the overview that were offered for culling.
    pub rectangles: u32,
    /// Rectangles and sprites, or in 3D clusters, that culling kept. This comes from the device, a frame or two late.
    pub instances: u32,
    /// In 3D, the triangles of those, in whole clusters.
    pub triangles: u32,
    /// Chunks whose tiles were copied to the device, since the renderer was made.
    pub chunks_uploaded: u64,
    /// Whether everything in view is solved and painted.
    pub complete: bool,
    /// Which levels of detail the zoom shows.
    pub detail: Detail,
}

/// Draws one [`World`] at three levels of detail, and keeps the chunks in view streamed in.
///
/// Each frame, call [`World::update`] and then either [`render`](Self::render), or
/// [`prepare`](Self::prepare) followed by [`draw`](Self::draw) in a pass of your own. None of these waits.
///
/// It reads the world's [`ChunkSnapshot`](crate::ChunkSnapshot)s, and holds a [`ViewFocus`] around the camera.
/// Dropping it frees the chunks that only it kept.
///
/// ```no_run
/// use tileloom::{Camera, Cell, Gpu, Pack, Renderer, World, wgpu};
///
/// # fn frames(gpu: Gpu, target: wgpu::TextureView, seconds: f64) -> Result<(), Box<dyn std::error::Error>> {
/// let mut world = World::builder(Pack::builtin("overworld")?.compile()?).gpu(gpu.clone()).build()?;
/// let mut renderer = Renderer::new(&gpu, &world, target.texture().format())?;
/// let camera = Camera::for_world(&world, Cell::new(0, 0), 32.0);
///
/// // In each frame:
/// world.update()?;
/// renderer.render(&world, &camera, &target, seconds)?;
/// # Ok(())
/// # }
/// ```
pub struct Renderer {
    gpu: Gpu,
    focus: ViewFocus,
    /// Where the focus was last placed, and for how many frames it has been there.
    place: (Cell, [u32; 2]),
    still_frames: u32,
    /// Draws a pixel to a cell.
    painter: Painter,
    map_overlays: MapOverlays,
    /// The world's own pool, or a copy of it if the CPU solves.
    chunks: wgpu::Buffer,
    /// For each slot of that copy, the chunk in it and its revision.
    uploaded: Vec<Option<(Chunk, u64)>>,
    pool_chunks: usize,
    passes: Passes,
    pages: Pages,
    stacks: Stacks,
    /// What the pages were painted for.
    settings: Option<Arc<Settings>>,
    is_3d: bool,
    /// It is made for the first frame in 3D.
    perspective: Option<Box<Perspective>>,
    smooths_edges: bool,
    actor: Option<Actor>,
    actor_pose: Option<Pose>,
    shows: Shows,
    /// Brings the count of instances to the host.
    count: Readback,
    is_counting: bool,
    stats: FrameStats,
    stopwatch: Option<Stopwatch<3>>,
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Renderer").field("stats", &self.stats).finish_non_exhaustive()
    }
}

impl Renderer {
    /// Loads the pack's art and builds pipelines for passes like `target`, which may be just a texture format.
    /// If the world is solved on a GPU, `gpu` must be that [`Gpu`] or a clone of it.
    pub fn new(gpu: &Gpu, world: &World, target: impl Into<Target>) -> Result<Self, RenderError> {
        Self::build(&gpu.with_own_errors(), world, target.into(), None)
    }

    /// Like [`new`](Self::new), for a world with a figure of the game's own in it. That shows once it is
    /// [placed](Self::place_actor).
    pub fn with_actor(gpu: &Gpu, world: &World, target: impl Into<Target>, actor: Actor) -> Result<Self, RenderError> {
        Self::build(&gpu.with_own_errors(), world, target.into(), Some(actor))
    }

    fn build(gpu: &Gpu, world: &World, target: Target, actor: Option<Actor>) -> Result<Self, RenderError> {
        if world.gpu().is_some_and(|own| !own.is_clone_of(gpu)) {
            return Err(RenderError::WrongWorld);
        }
        let rules = world.rules().compiled();
        let pool_chunks = world.stats().pool_chunks;
        let most_chunks = MAX_POOL_CHUNKS.min(gpu.largest_storage() / (2 * chunk_len(rules)));
        if pool_chunks > most_chunks {
            return Err(RenderError::PoolTooLarge { most_chunks });
        }
        let art = Arc::new(load_art(world, actor.as_ref())?);
        gpu.checked("setting up the renderer", || {
            let copy = || gpu.storage("chunks from the host", pool_chunks * 2 * chunk_len(rules));
            let chunks = world.chunk_pool().cloned().unwrap_or_else(copy);
            Ok(Self {
                gpu: gpu.clone(),
                passes: Passes::new(gpu, rules, &art, &chunks, pool_chunks, target)?,
                painter: Painter::new(art, 1),
                map_overlays: MapOverlays::default(),
                pages: Pages::new(pool_chunks),
                stacks: Stacks::new(),
                uploaded: vec![None; pool_chunks],
                settings: None,
                is_3d: false,
                perspective: None,
                smooths_edges: !gpu.is_software(),
                focus: world.add_view(),
                place: Default::default(),
                still_frames: 0,
                actor,
                actor_pose: None,
                shows: Shows::Pages,
                count: Readback::new(gpu, "instance count", 16),
                is_counting: false,
                stats: FrameStats::default(),
                stopwatch: None,
                chunks,
                pool_chunks,
            })
        })?
    }

    /// From the next frame on, stands its actor's feet on a point, in cells, and shows this frame of it, counted from 0.
    /// With `None`, or a frame that the actor lacks, it is hidden.
    pub fn place_actor(&mut self, feet_and_frame: Option<([f64; 2], u32)>) {
        let frames = self.actor.as_ref().map_or(0, Actor::frame_count);
        self.actor_pose = feet_and_frame.map(|(feet, frame)| Pose { feet, frame }).filter(|pose| pose.frame < frames);
    }

    /// The latest frame's figures.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// Streams the world around `camera`, and submits the work that [`draw`](Self::draw) needs.
    /// `size` is the target's, in pixels. `seconds` is any clock; it runs animations and fades.
    pub fn prepare(&mut self, world: &World, camera: &Camera, size: [u32; 2], seconds: f64) -> Result<(), RenderError> {
        let view = self.follow(world, camera, size)?;
        self.prepare_view(world, &view, self.pace(world, seconds))
    }

    fn pace(&self, world: &World, seconds: f64) -> Pace {
        let most_paints = if self.gpu.is_software() { SOFTWARE_PAINTS } else { HARDWARE_PAINTS };
        let budget_scale = if !self.is_styled_for(world.settings()) {
            FIRST_FRAME_BUDGET_SCALE
        } else if self.still_frames >= STILL_UPDATES {
            STILL_BUDGET_SCALE
        } else {
            1
        };
        Pace { seconds, fades: true, most_paints: most_paints * budget_scale }
    }

    /// Like [`prepare`](Self::prepare), but waits until all that is in view is solved and painted.
    /// The events from that wait come with the next [`World::update`].
    pub fn prepare_fully(
        &mut self,
        world: &mut World,
        camera: &Camera,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<(), RenderError> {
        let view = self.follow(world, camera, size)?;
        world.wait_until_settled()?;
        // The first round paints, and the second leaves out the pages that are now hidden.
        let pace = Pace { seconds, fades: false, most_paints: usize::MAX };
        self.prepare_view(world, &view, pace)?;
        // Only one count is under way at a time, and it should be the second round's.
        self.collect_count(true)?;
        self.prepare_view(world, &view, pace)
    }

    /// Draws the prepared frame over the whole of a pass, which is like the renderer's [`Target`]. In 2D the world
    /// neither tests nor writes depth, so draw it first.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass) {
        self.stats.draw_calls += match self.perspective.as_ref().filter(|_| self.is_3d) {
            Some(perspective) => perspective.draw(pass),
            None => self.passes.draw(pass, self.shows),
        };
    }

    /// Prepares a frame and draws it into `target`, in a pass with no depth and one sample.
    pub fn render(
        &mut self,
        world: &World,
        camera: &Camera,
        target: &wgpu::TextureView,
        seconds: f64,
    ) -> Result<(), RenderError> {
        self.prepare(world, camera, [target.texture().width(), target.texture().height()], seconds)?;
        self.draw_into(target)
    }

    fn draw_into(&mut self, target: &wgpu::TextureView) -> Result<(), RenderError> {
        let gpu = self.gpu.clone();
        Ok(gpu.checked("drawing", || {
            let [r, g, b, a] = BACKDROP.map(|channel| f64::from(channel) / 255.0);
            let ops =
                wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
            let mut encoder = gpu.encoder("draw world");
            let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
            let own = self.perspective.as_ref().filter(|_| self.is_3d).and_then(|perspective| perspective.canvas());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("world"),
                color_attachments: &[Some(own.map_or(color.clone(), |canvas| canvas.color(color)))],
                depth_stencil_attachment: own.map(|canvas| canvas.depth()),
                timestamp_writes: self.stopwatch.as_ref().map(|stopwatch| stopwatch.render_stamps(2)),
                ..Default::default()
            });
            self.draw(&mut pass);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
        })?)
    }

    /// Loads the art of the world's theme, if that has changed.
    fn follow_theme(&mut self, world: &World) -> Result<(), RenderError> {
        if !world.has_view(&self.focus) {
            return Err(RenderError::WrongWorld);
        }
        if !Arc::ptr_eq(&world.themes.chosen, &self.painter.art.theme) {
            let art = load_art(world, self.actor.as_ref())?;
            self.gpu
                .checked("changing the theme", || self.passes.reskin(&self.gpu, world.rules().compiled(), &art))??;
            (self.painter, self.settings) = (Painter::new(Arc::new(art), 1), None);
        }
        Ok(())
    }

    /// Readies it for a frame of this size, in either view.
    fn begin(&mut self, world: &World, size: [u32; 2], is_3d: bool) -> Result<(), RenderError> {
        self.follow_theme(world)?;
        if self.is_3d != is_3d {
            (self.is_3d, self.settings) = (is_3d, None);
        }
        check_size(&self.gpu, size)
    }

    /// Has the world keep the cells within some reach of an anchor, if it `streams` at all.
    fn stream(&mut self, place: (Cell, [u32; 2]), streams: bool) {
        self.still_frames = if place == self.place { self.still_frames.saturating_add(1) } else { 0 };
        self.place = place;
        if streams {
            self.focus.place(place.0, place.1);
        } else {
            self.focus.clear();
        }
    }

    /// Works out the view, and has the world stream around it.
    fn follow(&mut self, world: &World, camera: &Camera, size: [u32; 2]) -> Result<View, RenderError> {
        self.begin(world, size, false)?;
        let view = View::new(&camera.shaped_for(world.rules()), size, self.painter.art.reach, self.pool_chunks);
        self.stream((view.anchor, view.stream_reach()), view.streams);
        Ok(view)
    }

    fn prepare_view(&mut self, world: &World, view: &View, pace: Pace) -> Result<(), RenderError> {
        self.collect_count(false)?;
        let gpu = self.gpu.clone();
        Ok(gpu.checked("preparing a frame", || {
            self.passes.make_room(&gpu, self.stats.instances);
            self.restyle(world.settings());
            let sampling = Sampling {
                cell_texels: self.passes.atlas.cell_texels,
                pixel_art: self.painter.art.appearance.pixel_art,
                mip_blend: if gpu.is_software() { SOFTWARE_MIP_BLEND } else { 1.0 },
            };
            let selection = self.pages.select(view, world, pace);
            selection.chunks_to_paint.iter().for_each(|placed| self.stacks.outdate(placed.page.first.chunk()));
            let mut uploads = Uploads::new(view, &selection, &mut self.stacks, pace.seconds, sampling);
            if let Some(Pose { feet: [x, y], frame }) = self.actor_pose {
                uploads.frame.actor_frame = frame;
                uploads.frame.actor_feet =
                    [x - f64::from(view.anchor.x), y - f64::from(view.anchor.y)].map(|cells| cells as f32);
            }
            self.upload_chunks(world, &selection);
            self.paint(world, &selection);
            self.cull(&uploads);
            self.shows = match (uploads.shows_pages, view.near_alpha > 0.0 && !selection.chunks.is_empty()) {
                (_, false) => Shows::Pages,
                (false, true) => Shows::Tiles,
                (true, true) => Shows::Both,
            };
            let complete = world.is_settled() && !selection.unfinished;
            self.stats = FrameStats {
                draw_calls: 0,
                rectangles: uploads.frame.rect_count,
                complete,
                detail: view.detail(),
                ..self.stats
            };
        })?)
    }

    /// The art that it draws with.
    #[cfg(feature = "viewer")]
    pub(crate) fn art(&self) -> &Arc<Art> {
        &self.painter.art
    }

    fn is_styled_for(&self, settings: &Arc<Settings>) -> bool {
        self.settings.as_ref().is_some_and(|known| known.is_akin_to(settings))
    }

    /// Any new setting, or theme, drops every page, so nothing of the old world is ever drawn.
    /// Painting only has them painted again, so that nothing flickers under the brush.
    fn restyle(&mut self, settings: &Arc<Settings>) {
        if !self.is_styled_for(settings) {
            let style = Style::new(settings, &self.painter, self.passes.atlas.offsets, self.is_3d);
            self.gpu.write(&self.passes.resources.buffers.style, 0, &[style]);
            self.map_overlays = MapOverlays::new(settings, &self.painter, &style);
            settings.fields.upload(&self.gpu, &self.passes.resources.buffers.fields);
            self.pages = Pages::new(self.pool_chunks);
            self.stacks = Stacks::new();
            self.uploaded.fill(None);
        }
        if self.settings.replace(settings.clone()).is_some_and(|before| !Arc::ptr_eq(&before, settings)) {
            self.pages.outdate_overview();
        }
    }

    fn upload_chunks(&mut self, world: &World, selection: &Selection) {
        let painted = selection.chunks_to_paint.iter().filter(|_| world.gpu().is_none());
        for chunk in painted.flat_map(|placed| placed.page.first.chunk().neighbourhood()) {
            let Some(snapshot) = world.chunk(chunk) else { continue };
            let (slot, version) = (snapshot.slot() as usize, Some((chunk, snapshot.revision())));
            if let Some(planes) = snapshot.planes().filter(|_| self.uploaded[slot] != version) {
                self.gpu.write(&self.chunks, slot * size_of_val(planes), planes);
                self.uploaded[slot] = version;
                self.stats.chunks_uploaded += 1;
            }
        }
    }

    fn paint(&self, world: &World, selection: &Selection) {
        let (gpu, buffers) = (&self.gpu, &self.passes.resources.buffers);
        let pages = [&selection.overview_to_paint[..], &selection.chunks_to_paint].concat();
        // A stopwatch needs its pass even when there is nothing to paint.
        let batches = pages.len().div_ceil(MOST_PAINT_JOBS).max(self.stopwatch.is_some().into());
        for start in (0..batches).map(|batch| batch * MOST_PAINT_JOBS) {
            let mut lattice = Lattice::default();
            let batch = &pages[start..pages.len().min(start + MOST_PAINT_JOBS)];
            let overview = selection.overview_to_paint.len().saturating_sub(start).min(batch.len());
            let job = |(index, page)| {
                PaintJob::new(page, world, (index < overview).then_some(&self.map_overlays), &mut lattice)
            };
            let jobs: Vec<_> = batch.iter().enumerate().map(job).collect();
            gpu.write(&buffers.first_job, UNIFORM_STRIDE, &[overview as u32]);
            gpu.write(&buffers.jobs, 0, &jobs);
            gpu.write(&buffers.lattice, 0, &lattice.values);
            let mut encoder = gpu.encoder("paint");
            self.passes.paint(
                &mut Stopwatch::compute_pass(self.stopwatch.as_ref(), &mut encoder, "paint", 0),
                [overview, jobs.len() - overview],
            );
            gpu.queue.submit([encoder.finish()]);
        }
    }

    fn cull(&mut self, uploads: &Uploads) {
        let (gpu, buffers) = (&self.gpu, &self.passes.resources.buffers);
        gpu.write(&buffers.frame, 0, &[uploads.frame]);
        gpu.write(&buffers.rects, 0, &uploads.rects);
        gpu.write(&buffers.near_chunks, 0, &uploads.near_chunks);
        gpu.write(&buffers.stack_jobs, 0, &uploads.stack_jobs);
        let mut encoder = gpu.encoder("cull");
        self.passes.cull(&mut Stopwatch::compute_pass(self.stopwatch.as_ref(), &mut encoder, "cull", 1), uploads);
        self.submit_counted(encoder, &buffers.draw_arguments.clone());
    }

    /// Also starts to fetch the count of instances from some arguments, unless one is under way.
    fn submit_counted(&mut self, mut encoder: wgpu::CommandEncoder, draw_arguments: &wgpu::Buffer) {
        if !self.is_counting {
            encoder.copy_buffer_to_buffer(draw_arguments, 0, &self.count.buffer, 0, 16);
        }
        let submission = self.gpu.queue.submit([encoder.finish()]);
        if !self.is_counting {
            self.count.start(submission);
            self.is_counting = true;
        }
    }

    fn collect_count(&mut self, wait: bool) -> Result<(), GpuError> {
        if self.is_counting
            && let Some([vertices, instances, ..]) =
                self.count.finish(&self.gpu, wait, |bytes| bytemuck::pod_read_unaligned::<[u32; 4]>(&bytes[..16]))?
        {
            self.stats.instances = instances;
            self.stats.triangles = if self.is_3d { vertices / 3 * instances } else { 0 };
            self.is_counting = false;
        }
        Ok(())
    }
}

fn load_art(world: &World, actor: Option<&Actor>) -> Result<Art, RenderError> {
    let mut art = Art::load(world.rules(), &world.themes.chosen)?;
    if let Some(actor) = actor {
        actor.add_to(&mut art);
    }
    Ok(art)
}

fn check_size(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<(), RenderError> {
    let most = gpu.device.limits().max_texture_dimension_2d;
    if width.min(height) == 0 || width.max(height) > most {
        return Err(RenderError::Size { width, height, most });
    }
    Ok(())
}
