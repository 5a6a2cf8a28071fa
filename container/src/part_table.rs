//! The table of a file's parts, as text.

use dxil_base::{put, text::Put};

use crate::{Container, DigestState, FourCc, Part};

/// What a part holds, in a container of any shader model.
pub(crate) fn content(tag: FourCc) -> &'static str {
    tag.description().unwrap_or(match &tag.0 {
        b"SHDR" | b"SHEX" => "Shader Model 4/5 program",
        b"ISGN" => "Shader Model 4/5 input signature",
        b"OSGN" | b"OSG5" => "Shader Model 4/5 output signature",
        b"PCSG" => "Shader Model 5 patch constant signature",
        b"SDBG" | b"SPDB" => "Shader Model 4/5 debug information",
        b"IFCE" => "Shader Model 5 interfaces",
        b"Aon9" => "Direct3D 9 program",
        _ => "unknown",
    })
}

/// Appends one row for each part: its tag, the offset of its header, the size of its payload and
/// what it holds.
pub fn dump_parts(parts: &[Part], out: &mut Vec<u8>) {
    out.put("tag       offset        size  content\n");
    for part in parts {
        put!(
            out,
            "{:<4}  {:>10}  {:>10}  ",
            part.tag,
            part.offset,
            part.data.len()
        );
        out.put(content(part.tag));
        if let Ok(program) = part.program() {
            let prefix = program.kind.profile_prefix().unwrap_or("unknown");
            let model = program.shader_model;
            put!(
                out,
                ": {prefix}_{}_{}, DXIL {}",
                model.major,
                model.minor,
                program.dxil_version
            );
        }
        out.put("\n");
    }
}

impl Container<'_> {
    /// Appends the header, the state of the digest and the table of parts. After
    /// [`parse_lenient`](Self::parse_lenient) it shows what could be read.
    pub fn dump_parts(&self, out: &mut Vec<u8>) {
        if self.source().is_empty() {
            return;
        }
        let hex = u128::from_be_bytes;
        let [major, minor] = self.version;
        let state = self.digest_state();
        put!(
            out,
            "container {major}.{minor}, {} bytes\n",
            self.source().len()
        );
        put!(out, "digest {:032x}: {state}", hex(self.digest));
        if state == DigestState::Mismatch {
            put!(
                out,
                " (the bytes give {:032x})",
                hex(self.expected_digest())
            );
        }
        out.put("\n\n");
        dump_parts(&self.parts, out);
        for (bytes, place) in [
            (self.padding, "the last part"),
            (self.trailing, "the container"),
        ] {
            if !bytes.is_empty() {
                put!(out, "{} bytes follow {place}\n", bytes.len());
            }
        }
    }
}
