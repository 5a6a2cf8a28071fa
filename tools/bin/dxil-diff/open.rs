//! What a file holds that can be compared.

use dxil_analysis::diff::File;
use dxil_base::Result;
use dxil_container::input::{Found, Lookalike, Refusal, ShaderFile};
use dxil_tools::{Bytes, Entry, Report};

/// A file's bytes, or what its first bytes have shown it to be.
pub type Read<'a> = Result<Bytes<'a>, Lookalike>;

/// One shader, under the name of its array if it is in source text.
pub struct Member<'a> {
    pub array: Option<String>,
    pub file: Result<File<'a>>,
}

pub enum Held<'a> {
    Shaders(Vec<Member<'a>>),
    Other(Lookalike),
}

impl<'a> Held<'a> {
    /// A shader that is no DXIL is compared as bytes if it `is_in_directory`, and is else refused.
    pub fn of(
        entry: &Entry,
        read: &'a Read<'_>,
        is_in_directory: bool,
        report: &mut Report,
    ) -> Self {
        let bytes: &[u8] = match read {
            Ok(bytes) => bytes,
            Err(kind) => return Self::Other(*kind),
        };
        let only = |file| {
            let file = Ok(file);
            Self::Shaders(vec![Member { array: None, file }])
        };
        use Lookalike::{Direct3D9Bytecode, LegacyBytecode, LfsPointer, MetalLibrary, SpirV};
        let found = match ShaderFile::all_in(bytes) {
            Ok(found) if is_in_directory || !found.iter().all(Found::is_legacy) => found,
            Ok(_) => return Self::Other(LegacyBytecode),
            Err(Lookalike::Listing) => return only(File::Listing(bytes)),
            Err(kind @ (Direct3D9Bytecode | LfsPointer | MetalLibrary | SpirV))
                if is_in_directory =>
            {
                return only(File::Opaque(kind, bytes.into()));
            }
            Err(kind) => return Self::Other(kind),
        };
        let member = |found: Found<'a>| Member {
            array: found.name,
            file: found.file.map(|mut file| {
                if file.is_legacy() {
                    return File::Opaque(LegacyBytecode, file.bytes().to_vec().into());
                }
                dxil_tools::open::prepare(entry, &mut file, report);
                File::Shader(file)
            }),
        };
        Self::Shaders(found.into_iter().map(member).collect())
    }

    /// Whether it is a PDB or reflection. A build leaves these beside its shaders, often under names
    /// that are hashes.
    pub fn is_companion(&self) -> bool {
        let is_companion =
            |member: &Member| matches!(&member.file, Ok(File::Shader(it)) if it.is_companion());
        matches!(self, Self::Shaders(members) if members.iter().all(is_companion))
    }

    pub fn is_worth_comparing(&self) -> bool {
        matches!(self, Self::Shaders(_)) && !self.is_companion()
    }

    /// The shaders, or why there are none.
    pub fn into_members(self) -> Vec<Member<'a>> {
        match self {
            Self::Shaders(members) => members,
            Self::Other(kind) => vec![Member {
                array: None,
                file: Err(Refusal::NotAShader(kind).into()),
            }],
        }
    }
}
