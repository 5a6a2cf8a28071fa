//! The module, with its listing and every other view.

#![no_main]

use dxil_shader::{Shader, annotate, listing, reflect, root_signatures, sources, stats};

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(shader) = Shader::parse(file) else {
        return;
    };
    let out = &mut Vec::new();
    let _ = listing::write_resources(&shader, listing::Dialect::Llvm, out);
    let _ = annotate::write(&shader, out);
    let _ = reflect::write_types(&shader, out);
    let _ = reflect::write_d3d12(&shader, out);
    let _ = reflect::Reflection::of(&shader);
    let _ = root_signatures::write_hlsl(&shader, out);
    let _ = shader.declarations().map(|it| it.write_metadata(out));
    let _ = stats::Stats::of(&shader).map(|it| it.write(out));
    let _ = sources::Sources::new(&shader).map(|it| (it.write(out), it.safe_paths()));
});
