//! Compares a coarser form with small pictures of the finest, so that only what can be seen counts.

use glam::{Affine3A, Mat3, Vec3};

use super::raster::{self, Face, Hit};
use crate::mesh::{Mesh, Vertex};

/// Towards the eyes: four near the ground, three on a hill and one in the sky.
const EYES: [[f32; 3]; 8] = [
    [0.97, 0.0, 0.24],
    [-0.24, 0.1, 0.97],
    [-0.97, 0.1, -0.24],
    [0.24, 0.0, -0.97],
    [0.5, 0.7, 0.6],
    [-0.77, 0.7, 0.13],
    [0.27, 0.7, -0.73],
    [0.03, 1.0, 0.1],
];
/// The least and the most pixels along a picture's side.
const SIDES: [f32; 2] = [40.0, 192.0];
/// The most pixels that the triangles of one picture may try, which bounds the time for a heap of large ones.
const MOST_TRIES: f32 = 4e6;
/// Colours look different if a channel is this far apart, out of 255.
const CONTRAST: f32 = 44.0;
/// How much a corner's own colour counts beside those that are seen there, in pixels.
const OWN_WEIGHT: f32 = 0.05;

#[derive(Clone, Copy)]
struct Pixel {
    color: Vec3,
    nearness: f32,
}

/// How a pixel looks different.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Outline,
    Lighter,
    Darker,
}

struct View {
    pixel_from_mesh: Affine3A,
    pixels: Vec<Option<Pixel>>,
}

/// How well a form stands in for the finest.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    /// How far it strays, in the mesh's units.
    pub error: f32,
    /// Of the areas of the two, the lesser over the greater.
    pub coverage: f32,
}

impl Likeness {
    /// Many thin losses make no wide patch, but they look as bad.
    pub fn badness(self) -> f32 {
        self.error / (self.coverage * self.coverage)
    }
}

/// Pictures of a mesh from all around.
pub(super) struct Views {
    views: Vec<View>,
    side: usize,
    /// In the mesh's units.
    pixel_width: f32,
}

impl Views {
    /// `None` if it has no size that can be measured.
    pub fn of(mesh: &Mesh) -> Option<Self> {
        let [least, most] = mesh.bounds().map(Vec3::from);
        let middle = (least + most) / 2.0;
        let distances = mesh.vertices().map(|vertex| middle.distance(vertex.position.into()));
        let width = 2.2 * distances.map(f32::abs).max_by(f32::total_cmp).filter(|radius| radius.is_normal())?;
        let faces = raster::faces(mesh);
        let extent = |face: &Face| {
            let [a, b, c] = face.corners.map(|corner| Vec3::from(corner.position));
            ((a.max(b).max(c) - a.min(b).min(c)) / width).length_squared()
        };
        let affordable = (MOST_TRIES / faces.iter().map(extent).sum::<f32>()).sqrt().max(4.0);
        let side = (1.2 * (faces.len() as f32).sqrt()).clamp(SIDES[0], SIDES[1]).min(affordable) as usize;
        let pixel_width = width / side as f32;
        let view = |eye: [f32; 3]| {
            let near = Vec3::from(eye).normalize();
            let right = Vec3::Y.cross(near).normalize();
            let turn = Mat3::from_cols(right, near.cross(right), near).transpose() / pixel_width;
            let pixel_from_mesh = Affine3A::from_mat3_translation(turn, side as f32 / 2.0 - 0.5 - turn * middle);
            View { pixel_from_mesh, pixels: shade(&faces, &raster::draw(&faces, pixel_from_mesh, side)) }
        };
        Some(Self { views: EYES.map(view).into(), side, pixel_width })
    }

    /// About how far a point lies outside all that the pictures show. It is negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let in_view = |view: &View| {
            let at = view.pixel_from_mesh.transform_point3(point);
            let [x, y] = [at.x, at.y].map(|along| ((along + 0.5) as usize).min(self.side - 1));
            view.pixels[y * self.side + x].map_or(1.0, |pixel| (at.z - pixel.nearness - 1.0).clamp(-1.0, 1.0))
        };
        self.views.iter().map(in_view).fold(f32::MIN, f32::max) * self.pixel_width
    }

    /// How far a form strays, in the mesh's units.
    pub fn error_of(&self, form: &Mesh) -> f32 {
        self.error(form, &self.draw(form))
    }

    /// Gives the corners of a form the colours that the finest has there, unless they have a texture, and then compares
    /// the two. Hidden corners keep their colours if the form `has_colors`, and else get the mean.
    pub fn repaint(&self, form: &mut Mesh, has_colors: bool) -> Likeness {
        let pictures = self.draw(form);
        // Squares of sRGB add up about as light does.
        let mut sums = vec![[(Vec3::ZERO, 0.0); 3]; form.triangle_count()];
        for (view, hits) in self.views.iter().zip(&pictures) {
            for (pixel, hit) in view.pixels.iter().zip(hits) {
                let (Some(pixel), Some(hit)) = (pixel, hit) else { continue };
                let weights = (hit.weights * hit.weights).to_array();
                for ((light, total), weight) in sums[hit.face as usize].iter_mut().zip(weights) {
                    *light += pixel.color * pixel.color * weight;
                    *total += weight;
                }
            }
        }
        let (light, total) = sums.iter().flatten().fold((Vec3::ZERO, 1e-6), |all, one| (all.0 + one.0, all.1 + one.1));
        let mean_light = light / total;
        let mut sums = sums.into_iter();
        for primitive in &mut form.primitives {
            let mut vertices = Vec::new();
            for (triangle, corners) in primitive.triangles.iter_mut().zip(&mut sums) {
                for (index, (light, total)) in triangle.iter_mut().zip(corners) {
                    let vertex = primitive.vertices[*index as usize];
                    let own = Vec3::from(vertex.color.map(f32::from));
                    let prior = if has_colors { own * own } else { mean_light };
                    let mean = (light + prior * OWN_WEIGHT) / (total + OWN_WEIGHT);
                    let color = mean.to_array().map(|channel| (channel.sqrt() + 0.5) as u8);
                    *index = vertices.len() as u32;
                    vertices.push(if primitive.material.texture.is_some() {
                        vertex
                    } else {
                        Vertex { color, ..vertex }
                    });
                }
            }
            primitive.vertices = vertices;
        }
        let own = pictures.iter().flatten().flatten().count() as f32;
        let finest = self.views.iter().flat_map(|view| &view.pixels).flatten().count() as f32;
        Likeness { error: self.error(form, &pictures), coverage: (own.min(finest) + 1.0) / (own.max(finest) + 1.0) }
    }

    fn draw(&self, form: &Mesh) -> Vec<Vec<Option<Hit>>> {
        let faces = raster::faces(form);
        self.views.iter().map(|view| raster::draw(&faces, view.pixel_from_mesh, self.side)).collect()
    }

    fn error(&self, form: &Mesh, pictures: &[Vec<Option<Hit>>]) -> f32 {
        let faces = raster::faces(form);
        let errors =
            self.views.iter().zip(pictures).map(|(view, hits)| self.difference(&view.pixels, &shade(&faces, hits)));
        errors.fold(0.0, f32::max) * self.pixel_width
    }

    /// The width of the widest patch in which two pictures differ, in pixels.
    fn difference(&self, fine: &[Option<Pixel>], coarse: &[Option<Pixel>]) -> f32 {
        let side = self.side;
        let changes: Vec<_> = fine.iter().zip(coarse).map(|(&fine, &coarse)| change(fine, coarse)).collect();
        // The side of the largest square that ends at each pixel, and changes in one way throughout. A fine pattern
        // that is blurred changes everywhere, but not in one way.
        let mut squares = vec![0_u8; side * side];
        let mut differing = 0.0;
        let mut outline = 1.0;
        let mut covered = 1.0;
        let mut relief = 0.0;
        for at in side + 1..side * side {
            if changes[at].is_some() {
                let alike = |other: usize| if changes[other] == changes[at] { squares[other] } else { 0 };
                squares[at] = alike(at - 1).min(alike(at - side)).min(alike(at - side - 1)).saturating_add(1);
                differing += 1.0;
            }
            if change(fine[at], fine[at - 1]).or(change(fine[at], fine[at - side])).is_some() {
                outline += 1.0;
            }
            if let (Some(fine), Some(coarse)) = (fine[at], coarse[at]) {
                covered += 1.0;
                relief += (fine.nearness - coarse.nearness).abs().min(1.0);
            }
        }
        // Less than a pixel shows only in how far outlines and surfaces move on average.
        let slight = f32::min(2.0 * f32::max(differing / outline, relief / covered), 1.0);
        let widest = squares.into_iter().max().filter(|&widest| widest > 1);
        // The share that differs tells equal widths apart.
        widest.map_or(slight, |widest| f32::from(widest) + f32::min(differing / covered, 1.0))
    }
}

fn shade(faces: &[Face], hits: &[Option<Hit>]) -> Vec<Option<Pixel>> {
    let pixel = |hit: Hit| Pixel { color: faces[hit.face as usize].color(hit.weights), nearness: hit.nearness };
    hits.iter().map(|hit| hit.map(pixel)).collect()
}

fn change(from: Option<Pixel>, to: Option<Pixel>) -> Option<Change> {
    let (Some(from), Some(to)) = (from, to) else { return (from.is_some() != to.is_some()).then_some(Change::Outline) };
    let gain = to.color - from.color;
    let way = if gain.max_element() > -gain.min_element() { Change::Lighter } else { Change::Darker };
    (gain.abs().max_element() > CONTRAST).then_some(way)
}
