//! Plans the rooms and ways of `[connect]`.
//!
//! Each square of a grid has a junction, and maybe a room around it. Squares form groups of 3×3. Ways
//! join each group's junctions in a hashed tree, and each group to its four neighbours, so ways and
//! rooms are one piece. A cell that may or may not be walkable always has a side on that piece.
//!
//! A finite level is one such group, of as many squares as fit in it.
//!
//! Every way is a function of a few squares, so a walk between two near cells needs only a bounded detour.

use std::sync::Arc;

use super::floor::{Flag, Floor, RIM, Sheet};
use super::geometry::chance;
use super::wiggles::wiggles;
use super::{LandmarkPlanner, Square};
use crate::fields::{BlockStamps, Frame, NO_STAMP};
use crate::grid::{BLOCK_SIDE, Cell};
use crate::hash::{fold, fold_xy};
use crate::rules::{Connect, Style};

/// Squares along a group's side.
pub(crate) const GROUP: i32 = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plot {
    junction: Cell,
    style: usize,
    /// The width and height of its room, which may be 0.
    size: [i32; 2],
    /// Whether someone arrives or leaves at its junction.
    is_landing: bool,
    key: u32,
}

/// One of `count` numbers from 0 up.
fn draw(key: u32, count: i32) -> i32 {
    (key % count as u32) as i32
}

/// Whether connectivity needs a way from a square to the next along an axis.
fn is_needed(stream: u32, square: Square, axis: usize) -> bool {
    let group = Square(square.0.div_euclid(GROUP), square.1.div_euclid(GROUP)).key(!stream);
    let here = [square.0, square.1].map(|at| at.rem_euclid(GROUP));
    if here[axis] == GROUP - 1 {
        return here[1 - axis] == draw(fold(group, axis as u32), GROUP);
    }
    is_in_tree(group, [GROUP; 2], here, axis)
}

/// Each square of a group but its root has a way one step towards that.
fn is_in_tree(group: u32, squares: [i32; 2], here: [i32; 2], axis: usize) -> bool {
    let root = [0, 1].map(|axis| draw(fold(group, 2 + axis as u32), squares[axis]));
    let leaves = |at: [i32; 2]| {
        if at[0] == root[0] || at[1] != root[1] && fold_xy(group, at[0], at[1]) & 1 == 0 { 1 } else { 0 }
    };
    let mut further = here;
    further[axis] += i32::from(here[axis] >= root[axis]);
    leaves(further) == axis
}

/// Where the squares lie: all over the world, or in the frame of a level.
#[derive(Clone, Copy)]
struct Layout {
    spacing: i32,
    frame: Option<Frame>,
    key: u32,
}

impl Layout {
    fn middle(self, square: Square) -> Cell {
        let first = self.frame.map_or(Cell::default(), |frame| frame.first.offset(self.spacing / 2, self.spacing / 2));
        first.offset(square.0 * self.spacing, square.1 * self.spacing)
    }

    fn has(self, square: Square) -> bool {
        self.frame
            .is_none_or(|frame| (0..frame.squares[0]).contains(&square.0) && (0..frame.squares[1]).contains(&square.1))
    }

    /// Those of a level's spawn and exit, in opposite corners.
    fn landings(self) -> Option<[Square; 2]> {
        let [right, bottom] = self.frame?.squares.map(|count| count - 1);
        let [x, y] = [right * draw(fold(self.key, 0), 2), bottom * draw(fold(self.key, 1), 2)];
        Some([Square(x, y), Square(right - x, bottom - y)])
    }

    fn is_needed(self, square: Square, axis: usize) -> bool {
        match self.frame {
            Some(frame) => is_in_tree(self.key, frame.squares, [square.0, square.1], axis),
            None => is_needed(self.key, square, axis),
        }
    }

    /// The nearest cell of any square.
    #[inline(always)]
    fn within(self, cell: Cell) -> Cell {
        let Some(Frame { first, squares }) = self.frame else { return cell };
        let last = first.offset(squares[0] * self.spacing - 1, squares[1] * self.spacing - 1);
        Cell::new(cell.x.clamp(first.x, last.x), cell.y.clamp(first.y, last.y))
    }
}

/// Each row holds the junction's column, so the room is one piece.
#[inline(always)]
fn draw_room(floor: &mut Floor, connect: &Connect, plot: Plot) {
    let Plot { junction, style, size: [width, height], is_landing, key } = plot;
    let (style, top, widest) = (&connect.styles[style], -(height / 2), [width / 2, (width - 1) / 2]);
    if height == 0 || !floor.touches(junction.offset(-widest[0], top), junction.offset(widest[1], top + height - 1)) {
        return;
    }
    let has_hollow = width.min(height) >= 2 * RIM + 3 && !is_landing && chance(fold(key, 5)) < style.hollows;
    let mut noise = wiggles(2, key, 2 * height as usize, |at| Cell::new(8 * (at % 2) as i32, top + at as i32 / 2));
    for dy in top..top + height {
        let mut reaches = widest;
        if style.is_rough {
            let down = f64::from(2 * dy) / f64::from(height + 1);
            for (cells, noise) in reaches.iter_mut().zip(&mut noise) {
                let share = ((1.0 - down * down).sqrt() * (0.95 + 0.45 * noise)).clamp(0.0, 1.0);
                *cells = (f64::from(*cells) * share).round() as i32;
            }
        }
        let ([left, right], y) = (reaches, junction.y + dy);
        let bits = floor.span(junction.x - left, junction.x + right);
        floor.mark(Flag::Room, y..=y, bits);
        if !style.is_rough {
            floor.mark(Flag::HasDoors, y..=y, bits);
        }
        if has_hollow {
            floor.mark(Flag::HasHollow, y..=y, bits);
        }
        // A spot has odd coordinates.
        if dy & 1 == 1 && style.spots > 0.0 {
            let mut spots = 0;
            for dx in (-left | 1..right + 1).step_by(2) {
                spots |= u64::from(chance(fold_xy(key, dx, dy)) < style.spots) << (dx + left);
            }
            floor.mark(Flag::MaybeSpot, y..=y, floor.bits(junction.x - left, spots));
        }
    }
}

/// Goes along x, and then along y.
#[inline(always)]
fn draw_step(floor: &mut Floor, from: Cell, to: Cell, width: i32) {
    let (before, after) = ((width - 1) / 2, width / 2);
    let across = floor.span(from.x.min(to.x) - before, from.x.max(to.x) + after);
    floor.mark(Flag::Way, from.y - before..=from.y + after, across);
    if from.y != to.y {
        let down = floor.span(to.x - before, to.x + after);
        floor.mark(Flag::Way, from.y.min(to.y) - before..=from.y.max(to.y) + after, down);
    }
}

/// No part of a way lies further than this from the rectangle around its two junctions.
fn stray(connect: &Connect, style: &Style) -> i32 {
    style.width / 2 + if style.is_rough { connect.spacing / 4 + 1 } else { 0 }
}

/// The way from a square's junction to that of the next square along `axis`.
#[inline(always)]
fn draw_way(floor: &mut Floor, connect: &Connect, layout: Layout, square: Square, from: Plot, to: Cell, axis: usize) {
    let (style, start, end) = (&connect.styles[from.style], [from.junction.x, from.junction.y], [to.x, to.y]);
    let stray = stray(connect, style);
    let low = Cell::new(start[0].min(end[0]) - stray, start[1].min(end[1]) - stray);
    if !floor.touches(low, Cell::new(start[0].max(end[0]) + stray, start[1].max(end[1]) + stray)) {
        return;
    }
    let point = |along: i32, across: i32| {
        layout.within(if axis == 0 { Cell::new(along, across) } else { Cell::new(across, along) })
    };
    let mut last = layout.within(from.junction);
    if !style.is_rough {
        let middle = layout.middle(square);
        let border = [middle.x, middle.y][axis] + connect.spacing / 2;
        for next in [point(border, start[1 - axis]), point(border, end[1 - axis]), layout.within(to)] {
            draw_step(floor, std::mem::replace(&mut last, next), next, style.width);
        }
        return;
    }
    let (length, aside) = (end[axis] - start[axis], f64::from(end[1 - axis] - start[1 - axis]));
    let noise = wiggles(3, fold(from.key, 6 + axis as u32), length as usize, |at| Cell::new(at as i32 + 1, 0));
    for (along, noise) in (1..).zip(noise) {
        let share = f64::from(along) / f64::from(length);
        let swing = noise.clamp(-1.0, 1.0) * f64::from(connect.spacing);
        let across = (aside * share + swing * share * (1.0 - share)).round() as i32;
        let next = point(start[axis] + along, start[1 - axis] + across);
        draw_step(floor, std::mem::replace(&mut last, next), next, style.width);
    }
}

impl LandmarkPlanner<'_> {
    fn layout(&self, connect: &Connect) -> Layout {
        let frame = self.fields.coat.coast.as_ref().and_then(|coast| coast.frame);
        Layout { spacing: connect.spacing, frame, key: self.notes.connectivity_key }
    }

    /// The two ends of a finite level, which ways join.
    pub fn spawn_and_exit(&mut self) -> Option<[Cell; 2]> {
        let connect = self.rules.connect(self.preset)?;
        Some(self.layout(connect).landings()?.map(|square| self.plot(connect, square).junction))
    }

    fn plot(&mut self, connect: &Connect, square: Square) -> Plot {
        let layout = self.layout(connect);
        let work_out = |landmarks: &mut Self| {
            let (key, middle) = (square.key(layout.key), layout.middle(square));
            let is_landing = layout.landings().map_or(square == Square(0, 0), |own| own.contains(&square));
            let position = connect
                .styles
                .iter()
                .position(|style| landmarks.notes.probe.fits(landmarks.fields, &style.bounds, middle))
                .unwrap_or(0);
            let style = &connect.styles[position];
            let has_room = is_landing || chance(fold(key, 0)) < style.rooms;
            let size = [1, 2].map(|index| {
                let least = if is_landing && layout.frame.is_some() { 3 } else { 0 };
                i32::from(has_room)
                    * (style.size[0] + draw(fold(key, index), style.size[1] - style.size[0] + 1)).max(least)
            });
            // Two rooms are always two cells or more apart.
            let slack = |side: i32| {
                if is_landing {
                    0
                } else {
                    (f64::from((connect.spacing - 3) / 2 - side / 2).max(0.0) * style.wander) as i32
                }
            };
            let [dx, dy] =
                [0, 1].map(|axis| draw(fold(key, 3 + axis as u32), 2 * slack(size[axis]) + 1) - slack(size[axis]));
            Plot { junction: middle.offset(dx, dy), style: position, size, is_landing, key }
        };
        self.noted(|notes| &mut notes.plots, square, work_out)
    }

    fn floor(&mut self, connect: &Connect, square: Square) -> Arc<Floor> {
        let (layout, mut floor) = (self.layout(connect), Floor::new(square));
        let [first, last] = floor.corners().map(|corner| corner - layout.middle(Square(0, 0)));
        // A way leads into the next square, and may wind a little way into those beside its own two.
        let reach = connect.spacing / 2 + connect.styles.iter().map(|style| stray(connect, style)).max().unwrap_or(0);
        let squares = |first: i32, last: i32| {
            (first - reach - 1).div_euclid(connect.spacing)..(last + reach).div_euclid(connect.spacing) + 1
        };
        crate::simd::dispatch(
            #[inline(always)]
            || {
                for y in squares(first.y, last.y) {
                    for square in squares(first.x, last.x).map(|x| Square(x, y)).filter(|&own| layout.has(own)) {
                        self.draw_plot(&mut floor, connect, layout, square);
                    }
                }
            },
        );
        Arc::new(floor)
    }

    /// A square's room, and its ways to the east and the south.
    #[inline(always)]
    fn draw_plot(&mut self, floor: &mut Floor, connect: &Connect, layout: Layout, square: Square) {
        let plot = self.plot(connect, square);
        draw_room(floor, connect, plot);
        for (axis, next) in [Square(square.0 + 1, square.1), Square(square.0, square.1 + 1)].into_iter().enumerate() {
            let is_loop = chance(fold(plot.key, 8 + axis as u32)) < connect.styles[plot.style].loops;
            if layout.has(next) && (is_loop || layout.is_needed(square, axis)) {
                draw_way(floor, connect, layout, square, plot, self.plot(connect, next).junction, axis);
            }
        }
    }

    /// The rooms and ways of the block whose top left cell is `origin`.
    fn rooms_and_ways(&mut self, connect: &Connect, origin: Cell) -> Sheet {
        let mut sheet = Sheet::new(origin);
        for square in sheet.floors() {
            let shared = |own: &mut Self| own.cache.floors.recall(square, || own.floor(connect, square));
            sheet.copy(&self.noted(|notes| &mut notes.floors, square, shared));
        }
        sheet
    }

    /// Each pair of cells of rooms and ways that share a side, in and just around a block.
    pub(super) fn connected_pairs(&mut self, connect: &Connect, origin: Cell) -> Vec<[Cell; 2]> {
        let sheet = self.rooms_and_ways(connect, origin);
        let along = || -1..BLOCK_SIDE as i32;
        let cells = along().flat_map(|y| along().map(move |x| origin.offset(x, y)));
        let pairs = cells.flat_map(|cell| [[cell, cell.offset(1, 0)], [cell, cell.offset(0, 1)]]);
        pairs.filter(|pair| pair.iter().all(|&cell| sheet.is_open(cell))).collect()
    }

    /// The stamp of each cell of the block whose top left one is `origin`. `None` if nothing is connected.
    pub fn connectivity_stamps(&mut self, origin: Cell) -> Option<BlockStamps> {
        let connect = self.rules.connect(self.preset)?;
        let stamps = connect.stamps.map(|stamp| stamp.map_or(NO_STAMP, |stamp| stamp as u8));
        Some(self.rooms_and_ways(connect, origin).stamps(stamps))
    }
}
