//! Holds strokes so that those near a place are quick to find.

use std::sync::Arc;

use super::{Extent, Kind, Point, Stroke};

/// Strokes that follow each other lie together, so this many share a rectangle.
const RUN: usize = 8;

#[derive(Debug)]
pub(crate) struct Course {
    strokes: Box<[Stroke]>,
    /// Around each run, and around all of them.
    runs: Box<[Extent]>,
    extent: Option<Extent>,
}

impl Course {
    pub fn new(strokes: Vec<Stroke>) -> Self {
        let around = |run: &[Stroke]| run.iter().map(Stroke::extent).reduce(Extent::with);
        let runs = Box::from_iter(strokes.chunks(RUN).filter_map(around));
        Self { extent: runs.iter().copied().reduce(Extent::with), runs, strokes: strokes.into() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.strokes) + size_of_val(&*self.runs)
    }

    #[cfg(feature = "mesh")]
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Its middle line, without any lakes.
    pub fn line(&self) -> Vec<Point> {
        let mut strokes = self.strokes.iter().filter(|stroke| stroke.kind != Kind::Lake).peekable();
        strokes.peek().map(|first| first.from).into_iter().chain(strokes.map(|stroke| stroke.to)).collect()
    }

    /// The strokes of several whose rectangles touch an area, in order. Each comes with a key, which is ignored.
    pub fn strokes_within<K>(courses: Vec<(K, Arc<Self>)>, area: Extent) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for (_, course) in courses {
            course.within(area, |&stroke| strokes.push(stroke));
        }
        strokes
    }

    /// Visits those whose rectangles touch an area, in order.
    #[inline(always)]
    pub fn within<'a>(&'a self, area: Extent, mut visit: impl FnMut(&'a Stroke)) {
        if !self.extent.is_some_and(|own| own.touches(area)) {
            return;
        }
        for (run, strokes) in self.runs.iter().zip(self.strokes.chunks(RUN)) {
            if run.touches(area) {
                for stroke in strokes {
                    if stroke.extent().touches(area) {
                        visit(stroke);
                    }
                }
            }
        }
    }

    /// Whether any of those passes a test.
    pub fn has_within(&self, area: Extent, test: impl Fn(&Stroke) -> bool) -> bool {
        let mut is_found = false;
        self.within(area, |stroke| is_found = is_found || test(stroke));
        is_found
    }
}
