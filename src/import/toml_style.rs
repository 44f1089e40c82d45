//! Lays out TOML that people will read and edit.

use serde::Serialize;
use toml_edit::{Decor, Item, Table, Value};

/// A value with all its tables inline.
pub(super) fn inline(value: impl Into<toml::Value>) -> Value {
    value.into().serialize(toml_edit::ser::ValueSerializer::new()).expect("a TOML value can be written as TOML")
}

/// A table with a header, after a blank line and a comment. The comment may be empty, or have several lines.
pub(super) fn section(comment: &str) -> Table {
    let mut table = Table::new();
    *table.decor_mut() = Decor::new(format!("\n{}", comment_lines(comment)), "");
    table
}

/// Adds a key, with a comment above it.
pub(super) fn insert_commented(table: &mut Table, comment: &str, key: &str, value: impl Into<Value>) {
    let key = toml_edit::Key::new(key).with_leaf_decor(Decor::new(comment_lines(comment), " "));
    table.insert_formatted(&key, toml_edit::value(value));
}

/// Adds a line of the form `a.b.key = value`, where `parents` are `a` and `b`.
pub(super) fn insert_dotted(table: &mut Table, parents: &[&str], key: &str, value: impl Into<Value>) {
    let mut dotted = Table::new();
    dotted.set_dotted(true);
    let Some((first, rest)) = parents.split_first() else {
        table.insert(key, toml_edit::value(value));
        return;
    };
    if let Item::Table(inner) = table.entry(first).or_insert(dotted.into()) {
        insert_dotted(inner, rest, key, value);
    }
}

/// Adds a `[[key]]` table after any others.
pub(super) fn push_section(table: &mut Table, key: &str, section: Table) {
    if let Item::ArrayOfTables(list) = table.entry(key).or_insert(toml_edit::array()) {
        list.push(section);
    }
}

fn comment_lines(comment: &str) -> String {
    comment.lines().map(|line| format!("# {line}\n")).collect()
}
