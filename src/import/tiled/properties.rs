//! Reads Tiled's custom properties into one flat table.
//!
//! A member of a class is called `property.member`, and an item of a list `property.0`, `property.1` and so on.

use toml::{Table, Value};

use crate::import::tree::Node;

/// The properties of a tile or a Wang colour.
pub(super) fn properties(owner: &Node) -> Table {
    let mut table: Table = owner.child("properties").into_iter().flat_map(plain_properties).collect();
    for property in owner.list("properties", "property") {
        table.extend(flattened(property.get("name").unwrap_or_default(), property));
    }
    table
}

/// Before Tiled 1.2, JSON had properties as the members of an object, without their types.
pub(super) fn plain_properties(node: &Node) -> impl Iterator<Item = (String, Value)> {
    node.attributes.iter().map(|(name, text)| (name.clone(), typed(text, "guess")))
}

/// A property, or an item of a list, which is a property without a name.
fn flattened(name: &str, property: &Node) -> Table {
    match property.get("type").unwrap_or("string") {
        "class" => dotted(name, property.child("value").map_or_else(|| properties(property), members)),
        "list" => dotted(name, items(property.list("value", "item"))),
        kind => Table::from_iter([(name.to_owned(), typed(property.get("value").unwrap_or(&property.text), kind))]),
    }
}

fn items<'a>(list: impl Iterator<Item = &'a Node>) -> Table {
    list.enumerate().flat_map(|(position, item)| flattened(&position.to_string(), item)).collect()
}

/// JSON has the value of a class as an object, which may hold other objects and lists.
fn members(value: &Node) -> Table {
    let nested = value.children.iter().flat_map(|child| {
        let is_list = child.children.iter().any(|item| item.tag.is_empty());
        dotted(&child.tag, if is_list { items(child.children.iter()) } else { members(child) })
    });
    plain_properties(value).chain(nested).collect()
}

fn dotted(name: &str, parts: Table) -> Table {
    parts.into_iter().map(|(part, value)| (format!("{name}.{part}"), value)).collect()
}

fn typed(text: &str, kind: &str) -> Value {
    let is = |wanted: &[&str]| kind == "guess" || wanted.contains(&kind);
    (text.parse().ok().filter(|_| is(&["bool"])).map(Value::Boolean))
        .or(text.parse().ok().filter(|_| is(&["int", "object"])).map(Value::Integer))
        .or(text.parse().ok().filter(|number: &f64| number.is_finite() && is(&["float"])).map(Value::Float))
        .unwrap_or_else(|| text.into())
}
