//! Reads single elements of an accessor: of any number type, interleaved or sparse.
//!
//! The `gltf` crate's own readers trust a file's counts and strides, and take no quantised positions.

use gltf::json::Index;
use gltf::json::accessor::{self, ComponentType};
use gltf::json::validation::Checked::Valid;

use super::fault::{Fault, damaged, entry};
use super::file::File;

/// Elements that are known to lie within their bytes.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    kind: ComponentType,
}

impl Elements<'_> {
    fn component(&self, element: usize, component: usize) -> f64 {
        let bytes = &self.bytes[element * self.stride + component * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => (bytes[0] as i8).into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            ComponentType::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            ComponentType::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }

    /// Where a number is among rising ones.
    fn position_of(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.component(middle, 0) as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Without them, every element is 0.
    dense: Option<Elements<'a>>,
    /// Which elements are replaced, and by what.
    sparse: Option<[Elements<'a>; 2]>,
    kind: ComponentType,
    is_normalized: bool,
}

impl<'a> Accessor<'a> {
    /// One whose elements have at least `width` components.
    pub fn new(file: &'a File, index: Index<accessor::Accessor>, width: usize) -> Result<Self, Fault> {
        let json = entry(&file.root.accessors, index, "accessor")?;
        let wrong_type = || damaged(format!("accessor {index} has the wrong type"));
        let (Valid(kind), Valid(shape)) = (json.component_type, json.type_) else { return Err(wrong_type()) };
        if shape.multiplicity() < width {
            return Err(wrong_type());
        }
        let elements = |view, offset: u64, count: u64, kind: ComponentType, width: usize| {
            let (bytes, stride) = file.view(view)?;
            let size = kind.size() * width;
            let stride = stride.unwrap_or(size);
            let end = u128::from(offset) + u128::from(count.saturating_sub(1)) * stride as u128 + size as u128;
            match count {
                0 => Ok(Elements { bytes, count: 0, stride, kind }),
                _ if stride < size => Err(damaged(format!("the elements of accessor {index} overlap"))),
                _ if end > bytes.len() as u128 => {
                    Err(damaged(format!("accessor {index} runs past the end of its data")))
                }
                _ => Ok(Elements { bytes: &bytes[offset as usize..], count: count as usize, stride, kind }),
            }
        };
        let offset = json.byte_offset.map_or(0, |offset| offset.0);
        let dense = json.buffer_view.map(|view| elements(view, offset, json.count.0, kind.0, shape.multiplicity()));
        let sparse = json.sparse.as_ref().map(|accessor::sparse::Sparse { count, indices, values, .. }| {
            let Valid(index_kind) = indices.component_type else { return Err(wrong_type()) };
            Ok([
                elements(indices.buffer_view, indices.byte_offset.0, count.0, index_kind.0, 1)?,
                elements(values.buffer_view, values.byte_offset.0, count.0, kind.0, shape.multiplicity())?,
            ])
        });
        Ok(Self {
            count: json.count.0.try_into().unwrap_or(usize::MAX),
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
            kind: kind.0,
            is_normalized: json.normalized,
        })
    }

    /// For colours, whose integers mean 0 to 1 even where a file does not say so.
    pub fn normalized(self) -> Self {
        Self { is_normalized: true, ..self }
    }

    /// The first `N` components of an element, where `N` is at most the width that it was opened with.
    pub fn get<const N: usize>(&self, element: usize) -> Option<[f64; N]> {
        if element >= self.count {
            return None;
        }
        let replaced = self.sparse.and_then(|[indices, values]| Some((values, indices.position_of(element)?)));
        let Some((elements, element)) = replaced.or(self.dense.map(|dense| (dense, element))) else {
            return Some([0.0; N]);
        };
        let greatest = match self.kind {
            ComponentType::I8 if self.is_normalized => 127.0,
            ComponentType::U8 if self.is_normalized => 255.0,
            ComponentType::I16 if self.is_normalized => 32_767.0,
            ComponentType::U16 if self.is_normalized => 65_535.0,
            _ => 1.0,
        };
        Some(std::array::from_fn(|component| elements.component(element, component) / greatest))
    }
}
