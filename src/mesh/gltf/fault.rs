//! What can be wrong with a piece.

/// What is wrong, as the end of a sentence about the piece, and then a fix.
pub(super) type Fault = [String; 2];

pub(super) fn damaged(cause: impl std::fmt::Display) -> Fault {
    [format!("it is damaged: {cause}"), "export it again, as glTF 2.0".to_owned()]
}

pub(super) fn too_many(what: &str, limit: usize) -> Fault {
    [format!("it is past the limit of {limit} {what}"), "simplify it, or cut it into several pieces".to_owned()]
}

pub(super) fn compressed(how: &str) -> Fault {
    let fix = "export it without compression, and with PNG or JPEG textures. In Blender, clear Data > Compression";
    [format!("it is compressed with {how}, which tileloom does not read"), fix.to_owned()]
}

/// An entry of one of a file's lists.
pub(super) fn entry<'a, T>(list: &'a [T], index: gltf::json::Index<T>, kind: &str) -> Result<&'a T, Fault> {
    list.get(index.value()).ok_or_else(|| damaged(format!("it has no {kind} {index}")))
}
