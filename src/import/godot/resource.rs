//! Parses Godot's text resources and scenes, and reads their properties with errors that point at them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Bound, RangeInclusive};
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tscn::{SectionKind, Value};

use crate::import::draft::Place;
use crate::import::tree::{Document, line_start};
use crate::pack::{PackError, Span};

pub(super) const SAVE_AGAIN: &str = "correct it there, or save the file again from Godot";
/// In one file, counted by their commas and equals signs.
const MAX_VALUES: usize = 1 << 22;

struct Section {
    kind: SectionKind,
    span: Span,
    /// Those between its brackets.
    fields: BTreeMap<String, Value>,
    properties: BTreeMap<String, (Value, Span)>,
}

/// A `.tres` or `.tscn` file.
pub(super) struct Resource<'a> {
    /// The file that is being imported, which gathers the problems of all.
    main: &'a Document,
    pub path: PathBuf,
    place: Place,
    sections: Vec<Section>,
    /// The positions of sections, by whether they are external and by their ids.
    ids: FxHashMap<(bool, String), usize>,
}

impl<'a> Resource<'a> {
    pub fn parse(main: &'a Document, document: &Document) -> Result<Rc<Self>, PackError> {
        let text = document.source.manifest();
        let place = Place::of(document, &document.root);
        check_header(text, &place)?;
        if text.bytes().filter(|byte| b",=[".contains(byte)).count() > MAX_VALUES {
            return Err(place.error(format!("the file is past the limit of {MAX_VALUES} values"), "split it"));
        }
        let parsed = tscn::Document::parse(text).map_err(|error| {
            let at = text.floor_char_boundary(line_start(text, error.line) + error.column - 1);
            place.at(at..at).error(format!("Godot could not read this: {:.200}", error.kind.to_string()), SAVE_AGAIN)
        })?;
        // The parser keeps every byte, so lengths add up to places.
        let mut at = parsed.lead.len();
        let mut sections = Vec::new();
        let mut ids = FxHashMap::default();
        for section in parsed.sections {
            let start = at;
            at += "[]".len() + section.open_sep.len() + section.tag.len() + section.close_sep.len();
            let mut fields = BTreeMap::new();
            for field in section.fields {
                at += 1 + length([&field.sep_before, &field.name, &field.sep_eq, &field.sep_val, &field.value_raw]);
                fields.insert(field.name, field.value);
            }
            let span = text.floor_char_boundary(start)..text.floor_char_boundary(at);
            let mut properties = BTreeMap::new();
            for own in section.props {
                let key = [0, own.key_raw.len()].map(|bytes| text.floor_char_boundary(at + own.lead.len() + bytes));
                at += 1 + length([&own.lead, &own.key_raw, &own.sep_eq, &own.sep_val, &own.value_raw]);
                properties.insert(own.key, (own.value, key[0]..key[1]));
            }
            at += section.trailing.len();
            if let Some(id) = fields.get("id").and_then(id_of) {
                ids.insert((section.kind == SectionKind::ExtResource, id), sections.len());
            }
            sections.push(Section { kind: section.kind, span, fields, properties });
        }
        Ok(Rc::new(Self { main, path: document.path.clone(), place, sections, ids }))
    }

    pub fn objects(self: &Rc<Self>, kind: SectionKind) -> impl Iterator<Item = Object<'a>> {
        let positions = (0..self.sections.len()).filter(move |&at| self.sections[at].kind == kind);
        positions.map(|position| Object { file: self.clone(), position })
    }
}

fn length(parts: [&String; 5]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

fn id_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or(value.as_num().map(|number| number.to_string()))
}

/// Names what is like a Godot 4 resource, but is none.
fn check_header(text: &str, place: &Place) -> Result<(), PackError> {
    let Some(header) = text.lines().find(|line| line.trim_start().starts_with("[gd_")) else {
        return Err(place.error("this is no Godot resource or scene", "give a TileSet's `.tres`, or a level's `.tscn`"));
    };
    if header.split([' ', ']']).any(|field| ["format=1", "format=2"].contains(&field)) {
        let fix = "open the project in Godot 4 and save it there; an autotile must then be set up as a terrain";
        return Err(place.error("this file is from Godot 3 or older, and only Godot 4's are read", fix));
    }
    Ok(())
}

/// A node or a resource. A property of the wrong type is a problem, and then counts as missing.
#[derive(Clone)]
pub(super) struct Object<'a> {
    pub file: Rc<Resource<'a>>,
    position: usize,
}

impl<'a> Object<'a> {
    fn section(&self) -> &Section {
        &self.file.sections[self.position]
    }

    /// The same for each use of it.
    pub fn identity(&self) -> (PathBuf, usize) {
        (self.file.path.clone(), self.position)
    }

    pub fn is_external(&self) -> bool {
        self.section().kind == SectionKind::ExtResource
    }

    /// Its class, such as `TileSet`.
    pub fn class(&self) -> &str {
        let owner = if self.section().kind == SectionKind::Resource { &self.file.sections[0] } else { self.section() };
        owner.fields.get("type").and_then(Value::as_str).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.section().fields.get(name)?.as_str()
    }

    pub fn place(&self) -> Place {
        self.file.place.at(self.section().span.clone())
    }

    /// Of a property, or else of itself.
    pub fn place_of(&self, key: &str) -> Place {
        self.section().properties.get(key).map_or_else(|| self.place(), |(_, span)| self.file.place.at(span.clone()))
    }

    pub fn complain(&self, key: &str, message: impl Display, fix: impl Display) {
        let main = self.file.main;
        if !main.has_enough_problems() {
            main.absorb(&main.root, self.place_of(key).error(message, fix));
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        let value = self.section().properties.get(key).map(|(value, _)| value);
        value.filter(|value| !matches!(value, Value::Ident(word) if word == "null"))
    }

    /// The properties whose keys start with `prefix`, by the rest of their keys.
    pub fn under<'s>(&'s self, prefix: &'s str) -> impl Iterator<Item = (&'s str, &'s Value)> {
        let from = self.section().properties.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.map_while(move |(key, (value, _))| Some((key.strip_prefix(prefix)?, value)))
    }

    fn typed<'s, T>(
        &'s self,
        key: &str,
        wanted: impl Fn() -> String,
        read: impl Fn(&'s Value) -> Option<T>,
    ) -> Option<T> {
        let value = read(self.get(key)?);
        if value.is_none() {
            self.complain(key, format!("`{key}` must be {}", wanted()), SAVE_AGAIN);
        }
        value
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.typed(key, || "a string".to_owned(), Value::as_str)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let read = |value: &Value| if let Value::Ident(word) = value { word.parse().ok() } else { None };
        self.typed(key, || "`true` or `false`".to_owned(), read)
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        self.typed(key, wanted, |value| value.as_num().filter(|number| range.contains(number)))
    }

    /// A vector, a rectangle or a colour.
    pub fn numbers<const N: usize>(&self, key: &str, range: RangeInclusive<f64>) -> Option<[f64; N]> {
        let wanted = || format!("{N} numbers from {} to {}", range.start(), range.end());
        self.typed(key, wanted, |value| {
            let Value::Call { args, .. } = value else { return None };
            let numbers = args.iter().map(|own| own.as_num().filter(|number| range.contains(number)));
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
        })
    }

    /// The section that a property, or else a field, refers to.
    pub fn link(&self, key: &str) -> Option<Self> {
        let found = match self.get(key).or(self.section().fields.get(key))? {
            Value::Call { name, args } => {
                args.first().and_then(id_of).and_then(|id| self.file.ids.get(&(name == "ExtResource", id)))
            }
            _ => None,
        };
        if found.is_none() {
            self.complain(key, format!("`{key}` names no resource that this file lists"), SAVE_AGAIN);
        }
        found.map(|&position| Self { file: self.file.clone(), position })
    }
}
