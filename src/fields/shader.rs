//! Fields on a device: the WGSL that samples them, and the buffer that it reads.

use super::{FieldTable, Fields, LEVELS, ONE};
use crate::gpu::{Gpu, Shader, wgsl};
use crate::grid::{BLOCK_CELLS, BLOCK_SIDE, CHUNK_CELLS, CHUNK_SIDE, MARGIN};
use crate::hash::SPREAD;
use crate::rules::{MAX_FIELDS, MAX_OCTAVES};

/// The grid's constants and the hash: what every shader starts with.
pub(crate) fn base_shader() -> Shader {
    let constants = [
        ("CHUNK_SIDE", CHUNK_SIDE as usize),
        ("CHUNK_CELLS", CHUNK_CELLS),
        ("MARGIN", MARGIN as usize),
        ("BLOCK_SIDE", BLOCK_SIDE),
        ("BLOCK_CELLS", BLOCK_CELLS),
        ("SPREAD", SPREAD as usize),
    ];
    Shader::default().numbers(constants).add(wgsl!("shared/hash"))
}

impl Fields {
    /// [`base_shader`] with the sampling functions. What follows must bind `lattice` and `fields`.
    pub fn shader() -> Shader {
        let constants = [
            ("MAX_FIELDS", MAX_FIELDS),
            ("MAX_OCTAVES", MAX_OCTAVES),
            ("ONE", ONE as usize),
            ("LEVELS", LEVELS),
            ("NODE_STEP", super::sample::NODE_STEP),
            ("ZONE_STRIDE", super::ZONE_STRIDE),
            ("NO_BIOME", super::painting::NO_BIOME.into()),
            ("NO_FIELD", super::NO_FIELD as usize),
            ("MEAN_FOLD", super::sample::MEAN_FOLD as usize),
            ("SLOPE_NODES", super::sample::SLOPE_NODES as usize),
        ];
        base_shader().numbers(constants).add(wgsl!("fields/sample"))
    }

    /// A buffer with room for any world's fields.
    pub fn buffer(gpu: &Gpu) -> wgpu::Buffer {
        gpu.storage("fields", size_of::<FieldTable>() + MAX_FIELDS * LEVELS * size_of::<u64>())
    }

    pub fn upload(&self, gpu: &Gpu, buffer: &wgpu::Buffer) {
        gpu.write(buffer, 0, &[self.table]);
        gpu.write(buffer, size_of::<FieldTable>(), &self.fitting);
    }
}
