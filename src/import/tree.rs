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
use quick_xml::events::Event;
use serde_json::value::RawValue;

use crate::files::Files;
use crate::pack::source::Home;
use crate::pack::{PackError, Problem, Source, Span};
use crate::text::is_binary;

const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 256;
const MAX_NODES: usize = 1 << 21;
/// Past this many, more problems would only bury the first.
const MOST_PROBLEMS: usize = 100;
/// Starts the declaration of an entity in XML.
const ENTITY: &str = "<!ENTITY";
/// The tags of the empty trees of files that are neither XML nor JSON. No element can have them.
const GODOT: &str = "<godot>";
const IMAGE: &str = "<image>";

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
    /// If a pack names it: what starts the names of its images, which keeps them apart from that pack's own.
    pub image_folder: Option<&'static str>,
    /// The images that it names, decoded once each.
    pub images: RefCell<rustc_hash::FxHashMap<PathBuf, Arc<image::RgbaImage>>>,
    problems: RefCell<Vec<Problem>>,
}

impl Document {
    pub fn read(files: &Files, path: &Path) -> Result<Self, PackError> {
        let unreadable = |cause| PackError::Read { path: path.to_owned(), cause };
        let bytes = files.read(path).map_err(unreadable)?;
        if bytes.starts_with(b"RSRC") || bytes.starts_with(b"RSCC") {
            let cause = "it is a binary Godot resource; open it in Godot 4, and save it as `.tres` or `.tscn`";
            return Err(unreadable(std::io::Error::other(cause)));
        }
        let is_image = crate::images::is_raster(&bytes);
        let text = if is_image { String::new() } else { decode(&bytes).map_err(unreadable)? };
        let source = Arc::new(Source::new(files.clone(), Home::Nowhere, path.display().to_string(), &text));
        let text = source.manifest();
        let root = match text.trim_start().chars().next() {
            None if is_image => Ok(Node { tag: IMAGE.to_owned(), ..Node::default() }),
            Some('[' | ';') if is_godot(text) => Ok(Node { tag: GODOT.to_owned(), ..Node::default() }),
            Some('<') => xml(text),
            Some('{') => serde_json::from_str(text)
                .map_err(|error| json_fault(text, 0, &error))
                .and_then(|raw| json(text, raw, 0, &mut 0)),
            None => Err((0, "this file is empty, so it is neither XML nor a JSON object".to_owned())),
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
            image_folder: None,
            images: RefCell::default(),
            problems: RefCell::default(),
        })
    }

    /// Tiled's `map` or `tileset`, mxgmn's `set`, `godot`, `ldtk` or `image`.
    pub fn kind(&self) -> Option<&'static str> {
        let root = &self.root;
        match root.tag.as_str() {
            GODOT => return Some("godot"),
            IMAGE => return Some("image"),
            "" if root.child("__header__").is_some() || root.child("defs").is_some() => return Some("ldtk"),
            _ => {}
        }
        let by_shape =
            if root.child("layers").is_some() { Some("map") } else { root.get("tilewidth").map(|_| "tileset") };
        let name = if root.tag.is_empty() { root.get("type").or(by_shape)? } else { &root.tag };
        ["map", "tileset", "set"].into_iter().find(|kind| *kind == name)
    }

    /// Reads its JSON again, as a type.
    pub fn deserialize<T: serde::de::DeserializeOwned>(&self, fix: &str) -> Result<T, PackError> {
        let text = self.source.manifest();
        serde_json::from_str(text).map_err(|error| {
            let at = text.floor_char_boundary(json_fault(text, 0, &error).0);
            let message =
                error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
            self.source.error(at..at, format!("{message:.200}"), Some(fix))
        })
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
            let shown: String = text.chars().take(40).collect();
            let fix = format!("use a number from {} to {}", range.start(), range.end());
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

/// Whether it starts as a resource, a scene or a `project.godot` does, after any comments.
fn is_godot(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(';'));
    first.is_some_and(|line| line.starts_with("[gd_") || line.starts_with("config_version"))
}

/// By the byte-order mark, else by an XML declaration, else as UTF-8.
fn decode(bytes: &[u8]) -> std::io::Result<String> {
    let declared = || match quick_xml::Reader::from_reader(bytes).read_event_into(&mut Vec::new()).ok()? {
        Event::Decl(declaration) => encoding_rs::Encoding::for_label(&declaration.encoding()?.ok()?),
        _ => None,
    };
    // A declaration that could be read as bytes is not in UTF-16, whatever it says.
    let (text, encoding, has_errors) = declared().map_or(encoding_rs::UTF_8, |own| own.output_encoding()).decode(bytes);
    if is_binary(&text) {
        return Err(std::io::Error::other("it is a binary file of an unknown kind; give a tileset, a map or a PNG"));
    }
    if has_errors {
        return Err(std::io::Error::other(format!("it is not {} text; save it as UTF-8", encoding.name())));
    }
    Ok(text.into_owned())
}

fn within_limits(at: usize, depth: usize, nodes: &mut usize) -> Result<(), Fault> {
    *nodes += 1;
    match (depth > MAX_DEPTH, *nodes > MAX_NODES) {
        (true, _) => Err((at, format!("this is nested past the limit of {MAX_DEPTH} levels"))),
        (_, true) => Err((at, too_many_nodes())),
        _ => Ok(()),
    }
}

fn too_many_nodes() -> String {
    format!("the file is past the limit of {MAX_NODES} elements")
}

fn xml(text: &str) -> Result<Node, Fault> {
    // Editing by hand can leave blank lines before the declaration, where XML allows none.
    let body = text.trim_start();
    let from = text.len() - body.len();
    check_tags(body).map_err(|(at, message)| (from + at, message))?;
    let options = roxmltree::ParsingOptions {
        // Old Tiled wrote a DOCTYPE. Entities of a file's own could make it grow without bound.
        allow_dtd: !body.contains(ENTITY),
        // This also counts the text before each opening and closing tag.
        nodes_limit: 3 * MAX_NODES as u32,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(body, options).map_err(|error| {
        let (at, message) = xml_fault(body, &error);
        (from + at, message)
    })?;
    element(document.root_element(), from, 1, &mut 0)
}

/// roxmltree has no limit on a tag's attributes, and takes time by the square of their number.
/// Any other fault is left for it to report.
fn check_tags(text: &str) -> Result<(), Fault> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag))
                if tag.attributes().with_checks(false).nth(MAX_ATTRIBUTES).is_some() =>
            {
                return Err((at, format!("this element is past the limit of {MAX_ATTRIBUTES} attributes")));
            }
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

fn xml_fault(text: &str, error: &roxmltree::Error) -> Fault {
    let end = text.trim_end().len();
    match error {
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            (end, "the file ends before its XML does".to_owned())
        }
        roxmltree::Error::NoRootNode => (0, "this XML has no element".to_owned()),
        roxmltree::Error::NodesLimitReached => (0, too_many_nodes()),
        roxmltree::Error::DtdDetected => {
            (text.find(ENTITY).unwrap_or(0), "XML that declares entities cannot be imported".to_owned())
        }
        _ => {
            let position = error.pos();
            let line = line_start(text, position.row as usize);
            let column: usize = text[line..].chars().take(position.col as usize - 1).map(char::len_utf8).sum();
            let cause = error.to_string().replace(&format!(" at {position}"), "");
            (line + column, format!("this is not valid XML: {cause}"))
        }
    }
}

/// `from` is where the text that was parsed starts.
fn element(xml: roxmltree::Node, from: usize, depth: usize, nodes: &mut usize) -> Result<Node, Fault> {
    let start = xml.range().start;
    within_limits(from + start, depth, nodes)?;
    let keys_end = xml.attributes().next_back().map_or(start, |last| last.range().end);
    let end = keys_end + xml.document().input_text()[keys_end..].find('>').map_or(0, |at| at + 1);

    // What other tools add under a prefix must not pass for the format's own.
    let name = xml.tag_name().name();
    let prefix = xml.tag_name().namespace().and_then(|namespace| xml.lookup_prefix(namespace));
    let attributes = xml.attributes().filter(|attribute| attribute.namespace().is_none());
    let children = xml.children().filter(roxmltree::Node::is_element);
    Ok(Node {
        tag: prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}")),
        attributes: attributes.map(|attribute| (attribute.name().to_owned(), attribute.value().to_owned())).collect(),
        children: children.map(|child| element(child, from, depth + 1, nodes)).collect::<Result<_, _>>()?,
        text: xml.children().filter(roxmltree::Node::is_text).filter_map(|piece| piece.text()).collect(),
        span: from + start..from + end,
    })
}

/// Lines count from 1.
pub(super) fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}

/// `from` is where the text that was being parsed starts.
fn json_fault(text: &str, from: usize, error: &serde_json::Error) -> Fault {
    let at = from + line_start(&text[from..], error.line()) + error.column().saturating_sub(1);
    (at, format!("this is not valid JSON: {error}"))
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
        let own = value.get();
        let inner = own.trim_matches(['[', ']']).trim();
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
