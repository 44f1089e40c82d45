//! For tests: checks a shader against its Rust structs and WebGPU's limits, with no device.

use wgpu::naga;

use super::Shader;

/// A struct's name, size, and each field's name and offset.
pub(crate) type Layout = (&'static str, usize, Vec<(&'static str, usize)>);

macro_rules! layout {
    ($type:ident: $($field:ident)*) => {
        (stringify!($type), size_of::<$type>(), vec![$((stringify!($field), std::mem::offset_of!($type, $field))),*])
    };
}
pub(crate) use layout;

impl Shader {
    /// Panics unless it is valid with no optional features, fits the default limits, and has these structs.
    pub fn inspect(&self, layouts: &[Layout]) {
        // `.ci/browser-shaders` has a browser check what naga does not.
        if let Some(folder) = std::env::var_os("TILELOOM_SHADER_DIR") {
            let name = format!("{:08x}.wgsl", crate::hash::fold_text(0, &self.source));
            std::fs::write(std::path::Path::new(&folder).join(name), &self.source).unwrap();
        }
        let module = naga::front::wgsl::parse_str(&self.source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&self.source)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&self.source)));
        let limits = wgpu::Limits::default();
        for (index, entry) in module.entry_points.iter().enumerate() {
            let used =
                module.global_variables.iter().filter(|(handle, _)| !info.get_entry_point(index)[*handle].is_empty());
            let shared = used.filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
            let bytes: u32 = shared
                .map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16))
                .sum();
            assert!(bytes <= limits.max_compute_workgroup_storage_size, "{} shares {bytes} bytes", entry.name);
            assert!(entry.workgroup_size.iter().product::<u32>() <= limits.max_compute_invocations_per_workgroup);
        }
        for (name, size, fields) in layouts {
            let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
            let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
                panic!("no struct {name}")
            };
            let members: Vec<_> =
                members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
            assert_eq!((*span as usize, &members), (*size, fields), "{name}");
        }
    }
}
