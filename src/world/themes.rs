//! Keeps the themes that a world can be drawn in, and which of them is chosen.

use std::path::Path;
use std::sync::Arc;

use super::WorldError;
use crate::appearance::Theme;
use crate::compile::Rules;
use crate::files::Files;
use crate::pack::suggest;

pub(crate) struct Themes {
    /// The pack's, then those loaded from folders.
    named: Vec<Arc<Theme>>,
    /// If none is named, this is the pack's art as it is.
    pub chosen: Arc<Theme>,
}

impl Themes {
    pub(super) fn new(rules: &Rules) -> Self {
        let appearance = rules.appearance();
        let chosen = appearance.themes.first().cloned().unwrap_or_else(|| Arc::new(Theme::none(&appearance.source)));
        Self { named: appearance.themes.clone(), chosen }
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.named.iter().map(|theme| theme.name.as_str())
    }

    pub fn chosen_name(&self) -> Option<&str> {
        (!self.named.is_empty()).then_some(&self.chosen.name)
    }

    /// Every one that can be chosen.
    #[cfg(feature = "art")]
    pub fn all(&self) -> &[Arc<Theme>] {
        if self.named.is_empty() { std::slice::from_ref(&self.chosen) } else { &self.named }
    }

    /// Chooses the theme of this name, or else loads the folder at this path.
    pub(super) fn choose(&mut self, rules: &Rules, files: &Files, name_or_path: &Path) -> Result<(), WorldError> {
        if let Some(theme) = self.named.iter().find(|theme| name_or_path.as_os_str() == theme.name.as_str()) {
            self.chosen = theme.clone();
            return Ok(());
        }
        if !files.exists(name_or_path) {
            let name = name_or_path.display().to_string();
            return Err(WorldError::UnknownTheme { advice: suggest(&name, self.names()), name });
        }
        self.chosen = Arc::new(Theme::load(files, name_or_path, &rules.appearance().source, rules.compiled())?);
        match self.named.iter_mut().find(|theme| theme.name == self.chosen.name) {
            Some(namesake) => *namesake = self.chosen.clone(),
            None => self.named.push(self.chosen.clone()),
        }
        Ok(())
    }
}
