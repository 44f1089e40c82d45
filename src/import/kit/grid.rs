//! Finds the shape and the size of a kit's cells, and puts each piece in the middle of one.

use glam::{Affine3A, DVec2, DVec3, Vec3, Vec3Swizzles};

use super::outline::Outline;
use super::piece::Piece;
use crate::mesh::Lattice;

/// How far sizes may differ, as a share, and still be those of one cell.
const LEEWAY: f64 = 0.025;
/// In cells. Tree tops may reach a little over the neighbours.
const WIDEST_PROP: f64 = 1.5;

/// A kit's pieces, by how they sit in a cell. Their meshes are in cells.
pub(super) struct Sorted {
    pub outline: Outline,
    /// In the units of the files.
    pub cell_size: f64,
    /// They are the ground of their cell.
    pub filling: Vec<Piece>,
    pub props: Vec<Piece>,
    /// They take several cells, or float in the sky.
    pub large: Vec<Piece>,
}

/// A cell that a piece fills.
#[derive(Clone, Copy)]
struct Fit {
    outline: Outline,
    width: f64,
    middle: DVec2,
}

impl Fit {
    fn is_like(&self, other: &Self) -> bool {
        self.outline == other.outline && (self.width - other.width).abs() <= LEEWAY * self.width
    }
}

/// No piece may be empty.
pub(super) fn sort(pieces: Vec<Piece>) -> Sorted {
    let fits = Vec::from_iter(pieces.iter().map(fits));
    let all = || fits.iter().flatten();
    // Size counts too, or a kit's crates could outvote its ground.
    let votes =
        |fit: &Fit| fits.iter().filter(|own| own.iter().any(|own| own.is_like(fit))).count() as f64 * fit.width.sqrt();
    let best = all().map(|fit| (votes(fit), *fit)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fit)| fit);
    let usual_width = median(pieces.iter().map(Piece::width));
    let cell = best.filter(|best| best.width >= usual_width / 2.0);
    let cell = cell.unwrap_or(Fit { outline: Outline::Square, width: 2.0 * usual_width, middle: DVec2::ZERO });
    let alike = || all().filter(|fit| fit.is_like(&cell));
    let width = if alike().next().is_some() { median(alike().map(|fit| fit.width)) } else { cell.width };
    // Exporters blur round numbers.
    let round = (width * 100.0).round() / 100.0;
    let cell_size = if (round - width).abs() < 5e-4 * width { round } else { (width * 1e4).round().max(1.0) / 1e4 };
    let origin = DVec2::from([0, 1].map(|axis| median(alike().map(|fit| fit.middle[axis])))) / cell_size;

    let mut sorted = Sorted { outline: cell.outline, cell_size, filling: vec![], props: vec![], large: vec![] };
    for (mut piece, fits) in pieces.into_iter().zip(&fits) {
        piece.mesh.transform(Affine3A::from_scale(Vec3::splat((1.0 / cell_size) as f32)));
        let [least, greatest] = piece.bounds().map(DVec3::xz);
        let is_around_origin = (least - 0.05).cmple(origin).all() && (greatest + 0.05).cmpge(origin).all();
        let middle = if is_around_origin { origin } else { least.midpoint(greatest) };
        let (middle, list) = match fits.iter().find(|fit| fit.is_like(&cell)) {
            Some(fit) => (fit.middle / cell_size, &mut sorted.filling),
            None if piece.width() <= WIDEST_PROP => (middle, &mut sorted.props),
            None => (middle, &mut sorted.large),
        };
        piece.shift(-DVec3::new(middle.x, 0.0, middle.y));
        list.push(piece);
    }
    sorted
}

/// It is 0 for none.
pub(super) fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

/// The cells that a piece could fill: with its base, over which the rest may hang, or with all of it.
fn fits(piece: &Piece) -> Vec<Fit> {
    let [least, greatest] = piece.bounds();
    let positions = piece.mesh.vertices().map(|vertex| DVec3::from(vertex.position.map(f64::from)));
    let base = positions.filter(|position| position.y <= least.y + LEEWAY * piece.width()).map(|own| [own.xz(); 2]);
    let base = base.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let mut fits = Vec::new();
    for [least, greatest] in [[least.xz(), greatest.xz()]].into_iter().chain(base) {
        for outline in [Outline::Square, Outline::Pointy, Outline::Flat] {
            let widths = (greatest - least) / outline.extent();
            let fit = Fit { outline, width: widths.min_element(), middle: least.midpoint(greatest) };
            let is_new = !fits.iter().any(|other| fit.is_like(other));
            if widths.max_element() < (1.0 + LEEWAY) * fit.width && is_new && is_filled(piece, fit) {
                fits.push(fit);
            }
        }
    }
    fits
}

/// Whether a piece lies under nearly all the rim of a cell and most of its inside. A hex has to leave its box's corners.
fn is_filled(piece: &Piece, Fit { outline, width, middle }: Fit) -> bool {
    let covered = |lattice: Lattice| {
        let moved =
            Lattice { first: middle + lattice.first * width, steps: lattice.steps.map(|own| own * width), ..lattice };
        let tops = moved.tops(&piece.mesh);
        tops.iter().flatten().count() as f64 / tops.len() as f64
    };
    let rim: f64 = (0..outline.sides()).map(|side| covered(outline.along(side, 0.03, 12))).sum();
    let whole = covered(Lattice::of_pixels([-outline.extent() / 2.0, outline.extent() / 2.0], [12, 12]));
    rim >= 0.9 * outline.sides() as f64
        && if outline == Outline::Square { whole > 0.75 } else { (0.55..0.92).contains(&whole) }
}
