//! Reads XML or JSON into one kind of tree, which keeps each node's place in the text.
//!
//! A JSON object's plain members become attributes, and a list of numbers becomes one with commas.
//! Its other members become children that are named by their keys.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};
use serde_json::value::RawValue;

use crate::files::Files;
use crate::pack::source::Home;
use crate::pack::{PackError, Problem, Source, Span};

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 1 << 21;
/// Past this many, more problems would only bury the first.
const MOST_PROBLEMS: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Node {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    pub text: String,
    /// Its opening tag or brace.
    pub span: Span,
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|text| text == "1" || text.eq_ignore_ascii_case("true"))
    }

    pub fn child(&self, tag: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// The items of a list: those inside the child `wrapper`, and the node's own children called `tag`.
    pub fn list<'a>(&'a self, wrapper: &str, tag: &'a str) -> impl Iterator<Item = &'a Node> + Clone + use<'a> {
        let wrapped = self.child(wrapper).into_iter().flat_map(|list| &list.children);
        wrapped.chain(self.children.iter().filter(move |child| child.tag == tag))
    }
}

/// A place in the text, and what is wrong there.
type Fault = (usize, String);

pub(super) struct Document {
    pub path: PathBuf,
    pub source: Arc<Source>,
    pub root: Node,
    /// The images that it names, decoded once each.
    pub images: RefCell<rustc_hash::FxHashMap<PathBuf, Arc<image::RgbaImage>>>,
    problems: RefCell<Vec<Problem>>,
}

impl Document {
    pub fn read(files: &Files, path: &Path) -> Result<Self, PackError> {
        let unreadable = |cause| PackError::Read { path: path.to_owned(), cause };
        let text = files.read(path).and_then(|bytes| decode(&bytes)).map_err(unreadable)?;
        let source = Arc::new(Source::new(files.clone(), Home::Nowhere, path.display().to_string(), &text));
        let text = source.manifest();
        let root = match text.trim_start().chars().next() {
            Some('<') => xml(text),
            Some('{') => serde_json::from_str(text)
                .map_err(|error| json_fault(text, 0, &error))
                .and_then(|raw| json(text, raw, 0, &mut 0)),
            _ => Err((0, "this is neither XML nor a JSON object".to_owned())),
        };
        let invalid = |(at, message): Fault| {
            let at = text.floor_char_boundary(at);
            source.error(at..at, message, Some("correct it there, or save the file again from its editor"))
        };
        Ok(Self {
            path: path.to_owned(),
            root: root.map_err(invalid)?,
            source,
            images: RefCell::default(),
            problems: RefCell::default(),
        })
    }

    /// `map`, `tileset`, or `set` for mxgmn's format.
    pub fn kind(&self) -> Option<&'static str> {
        let root = &self.root;
        let by_shape =
            if root.child("layers").is_some() { Some("map") } else { root.get("tilewidth").map(|_| "tileset") };
        let name = if root.tag.is_empty() { root.get("type").or(by_shape)? } else { &root.tag };
        ["map", "tileset", "set"].into_iter().find(|kind| *kind == name)
    }

    /// What it was read from, and where the files that it names are.
    pub fn files(&self) -> &Files {
        &self.source.files
    }

    /// The file that a path in this one names.
    pub fn beside(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path.replace('\\', "/"))
    }

    pub fn complain(&self, node: &Node, message: impl Display, fix: &str) {
        self.absorb(node, self.source.error(node.span.clone(), message.to_string(), Some(fix)));
    }

    /// Takes in the failure of another file, which `node` names.
    pub fn absorb(&self, node: &Node, error: PackError) {
        match error {
            PackError::Invalid { problems } => {
                let mut own = self.problems.borrow_mut();
                let room = MOST_PROBLEMS.saturating_sub(own.len());
                own.extend(problems.into_iter().take(room));
            }
            other => self.complain(node, other, "paths start from the folder of this file"),
        }
    }

    /// An attribute, if it is there and is a number in `range`. Anything else there is a problem.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        node: &Node,
        key: &str,
        range: std::ops::RangeInclusive<T>,
    ) -> Option<T> {
        let text = node.get(key)?.trim();
        // Some JSON writers give every number a fraction.
        let number = text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|number| range.contains(number));
        if number.is_none() {
            let (shown, fix) = (
                text.chars().take(40).collect::<String>(),
                format!("use a number from {} to {}", range.start(), range.end()),
            );
            self.complain(node, format!("`{key}` cannot be `{shown}`"), &fix);
        }
        number
    }

    /// Like [`number`](Self::number), for an attribute that must be there. The range's start stands in.
    pub fn required(&self, node: &Node, key: &str, range: std::ops::RangeInclusive<u32>) -> u32 {
        if node.get(key).is_none() {
            self.complain(node, format!("`{key}` is missing"), "add it, or save the file again from its editor");
        }
        self.number(node, key, range.clone()).unwrap_or(*range.start())
    }

    pub fn has_enough_problems(&self) -> bool {
        self.problems.borrow().len() >= MOST_PROBLEMS
    }

    /// Fails if anything was found so far.
    pub fn check(&self) -> Result<(), PackError> {
        let problems = self.problems.take();
        if problems.is_empty() { Ok(()) } else { Err(PackError::Invalid { problems }) }
    }
}

/// By the byte-order mark, else by an XML declaration, else as UTF-8.
fn decode(bytes: &[u8]) -> std::io::Result<String> {
    let declared = || match quick_xml::Reader::from_reader(bytes).read_event_into(&mut Vec::new()).ok()? {
        Event::Decl(declaration) => encoding_rs::Encoding::for_label(&declaration.encoding()?.ok()?),
        _ => None,
    };
    // A declaration that could be read as bytes is not in UTF-16, whatever it says.
    let (text, encoding, has_errors) = declared().map_or(encoding_rs::UTF_8, |own| own.output_encoding()).decode(bytes);
    if has_errors {
        return Err(std::io::Error::other(format!("it is not {} text; save it as UTF-8", encoding.name())));
    }
    Ok(text.into_owned())
}

fn within_limits(at: usize, depth: usize, nodes: &mut usize) -> Result<(), Fault> {
    *nodes += 1;
    match (depth > MAX_DEPTH, *nodes > MAX_NODES) {
        (true, _) => Err((at, format!("this is nested past the limit of {MAX_DEPTH} levels"))),
        (_, true) => Err((at, format!("the file is past the limit of {MAX_NODES} elements"))),
        _ => Ok(()),
    }
}

fn xml(text: &str) -> Result<Node, Fault> {
    let (mut reader, mut open, mut nodes) = (quick_xml::Reader::from_str(text), vec![Node::default()], 0);
    reader.config_mut().expand_empty_elements = true;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| (reader.error_position() as usize, format!("this is not valid XML: {error}")))?;
        let (invalid, last) =
            (|error: &dyn Display| (start, format!("this is not valid XML: {error}")), open.len() - 1);
        match event {
            Event::Start(tag) => {
                within_limits(start, open.len(), &mut nodes)?;
                open.push(element(&tag, start..reader.buffer_position() as usize).map_err(|error| invalid(&error))?);
            }
            Event::End(_) if last > 0 => {
                let closed = open.remove(last);
                open[last - 1].children.push(closed);
            }
            Event::Text(piece) => open[last].text += &piece.xml10_content().map_err(|error| invalid(&error))?,
            Event::CData(piece) => open[last].text += &String::from_utf8_lossy(&piece),
            Event::GeneralRef(_) => {
                let reference = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
                open[last].text += &quick_xml::escape::unescape(reference).map_err(|error| invalid(&error))?;
            }
            Event::Eof if last > 0 => {
                return Err((open[last].span.start, format!("the file ends before this <{}> does", open[last].tag)));
            }
            Event::Eof => {
                return open.remove(0).children.into_iter().next().ok_or((0, "this XML has no element".to_owned()));
            }
            _ => {}
        }
    }
}

fn element(tag: &BytesStart, span: Span) -> Result<Node, quick_xml::Error> {
    let mut node = Node { tag: String::from_utf8_lossy(tag.name().0).into_owned(), span, ..Node::default() };
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let value = quick_xml::escape::unescape(&String::from_utf8_lossy(&attribute.value))?.into_owned();
        node.attributes.push((String::from_utf8_lossy(attribute.key.0).into_owned(), value));
    }
    Ok(node)
}

/// `from` is where the text that was being parsed starts.
fn json_fault(text: &str, from: usize, error: &serde_json::Error) -> Fault {
    let line_start: usize = text[from..].split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    (from + line_start + error.column().saturating_sub(1), format!("this is not valid JSON: {error}"))
}

/// `raw` is an object or a list within `text`.
fn json(text: &str, raw: &RawValue, depth: usize, nodes: &mut usize) -> Result<Node, Fault> {
    let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
    let invalid = |error| json_fault(text, start, &error);
    within_limits(start, depth, nodes)?;
    let members: Vec<(String, &RawValue)> = match raw.get().starts_with('{') {
        true => serde_json::from_str::<IndexMap<_, _>>(raw.get()).map_err(invalid)?.into_iter().collect(),
        false => serde_json::from_str::<Vec<_>>(raw.get())
            .map_err(invalid)?
            .into_iter()
            .map(|item| (String::new(), item))
            .collect(),
    };
    let mut node = Node { span: start..start + 1, ..Node::default() };
    for (key, value) in members {
        let (own, inner) = (value.get(), value.get().trim_matches(['[', ']']).trim());
        if own.starts_with('"') {
            node.attributes.push((key, serde_json::from_str(own).map_err(invalid)?));
        } else if own.starts_with('{') || (own.starts_with('[') && (inner.is_empty() || own.contains(['{', '"']))) {
            node.children.push(Node { tag: key, ..json(text, value, depth + 1, nodes)? });
        } else if own != "null" {
            node.attributes.push((key, inner.to_owned()));
        }
    }
    Ok(node)
}
