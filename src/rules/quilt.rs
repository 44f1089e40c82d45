//! Checks that the prefabs with a `quilt` tile the plane, and sorts them by the colours of their corners.

use super::Prefab;
use super::reader::Reader;

/// With more, there would be too many sets of corners to have a prefab for each.
const MAX_COLORS: usize = 4;

#[derive(Debug)]
pub(crate) struct Quilt {
    pub size: [i32; 2],
    pub colors: usize,
    /// The prefabs for each set of corners.
    panels: Vec<Vec<usize>>,
}

impl Quilt {
    fn index(&self, corners: [usize; 4]) -> usize {
        corners.into_iter().fold(0, |index, color| index * self.colors + color)
    }

    /// The prefabs with these colours at the top left, the top right, the bottom left and the bottom right.
    pub fn panels(&self, corners: [usize; 4]) -> &[usize] {
        &self.panels[self.index(corners)]
    }
}

impl Reader<'_, '_> {
    pub(super) fn quilt(&mut self, prefabs: &[Prefab]) -> Option<Quilt> {
        let all = Vec::from_iter(prefabs.iter().enumerate().filter_map(|(index, own)| Some((index, own, own.quilt?))));
        let (_, first, _) = *all.first()?;
        let colors = all.iter().flat_map(|own| own.2).max()?.min(MAX_COLORS - 1) + 1;
        let mut quilt = Quilt { size: first.size, colors, panels: vec![Vec::new(); colors.pow(4)] };
        for (index, prefab, corners) in all {
            let (fault, fix) = if corners.iter().any(|&color| color >= colors) {
                ("has a colour past the limit".to_owned(), format!("use numbers below {MAX_COLORS}"))
            } else if prefab.size != quilt.size {
                let [width, height] = quilt.size;
                (format!("differs in size from `{}`", first.name), format!("give it {height} rows of {width} cells"))
            } else if prefab.cover.is_some() {
                ("cannot be scattered too".to_owned(), "leave out its `cover`".to_owned())
            } else {
                let set = quilt.index(corners);
                quilt.panels[set].push(index);
                continue;
            };
            self.problems.add(prefab.span.clone(), format!("the panel `{}` {fault}", prefab.name), fix);
            return None;
        }
        if let Some(set) = quilt.panels.iter().position(Vec::is_empty) {
            let corners = [3, 2, 1, 0].map(|digit| set / colors.pow(digit) % colors);
            let message = format!("no prefab has `quilt = {corners:?}`");
            self.problems.add(first.span.clone(), message, "a quilt needs a panel for every set of its colours");
            return None;
        }
        Some(quilt)
    }
}
