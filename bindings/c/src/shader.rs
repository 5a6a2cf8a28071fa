//! Opening a shader, and its texts.

use std::ffi::{c_char, c_void};

use crate::boundary::{DxilStatus, Failure, answer, items, required};
use crate::memory::{Storage, c_text};

/// A compiled shader.
pub struct DxilShader(pub(crate) dxil::Shader);

const _: () = {
    const fn is_shared_between_threads<T: Send + Sync>() {}
    is_shared_between_threads::<DxilShader>();
};

/// A text.
#[repr(C)]
pub struct DxilText {
    /// Its characters.
    pub text: *const c_char,
    /// Their bytes, without the NUL.
    pub length: usize,
}

/// Opens a container, a PDB, bare bitcode, or source text that holds one shader. The bytes are
/// copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_open(
    bytes: *const c_void,
    size: usize,
    out: *mut *const DxilShader,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |_| {
            let bytes = items(bytes.cast(), size, "bytes")?;
            Ok(DxilShader(dxil::Shader::parse(bytes)?))
        })
    }
}

/// As dxil_open(), with names, layouts and source lines from the shader's PDB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_open_with_pdb(
    bytes: *const c_void,
    size: usize,
    pdb: *const c_void,
    pdb_size: usize,
    out: *mut *const DxilShader,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe {
        answer(out, |_| {
            let bytes = items(bytes.cast(), size, "bytes")?;
            let pdb = items(pdb.cast(), pdb_size, "pdb")?;
            Ok(DxilShader(dxil::Shader::parse_with_pdb(bytes, pdb)?))
        })
    }
}

/// What `dxc -dumpbin` prints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_listing(
    shader: *const DxilShader,
    out: *mut *const DxilText,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe { answer(out, |it| text(required(shader, "shader")?.0.listing(), it)) }
}

/// The shader as HLSL. The first line has the flags that compile it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxil_hlsl(
    shader: *const DxilShader,
    out: *mut *const DxilText,
) -> DxilStatus {
    // SAFETY: the header's contract.
    unsafe { answer(out, |it| text(required(shader, "shader")?.0.hlsl(), it)) }
}

fn text(written: dxil::Result<String>, storage: &mut Storage) -> Result<DxilText, Failure> {
    let text = c_text(&written?);
    Ok(DxilText {
        length: text.count_bytes(),
        text: storage.keep(text.into_bytes_with_nul()).cast(),
    })
}
