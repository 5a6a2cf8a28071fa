//! Which names are the user's, and what stands in for them.

use md5::{Digest, Md5};

use crate::names;

/// The words that the compiler puts in the names of types and in type-based alias metadata.
const COMPILERS_WORDS: &str = "class struct hostlayout dx alignment legacy anon Globals const \
    vector matrix bool char short int long unsigned uint half float double int16_t uint16_t \
    int64_t uint64_t min10float min12int min16float min16int min16uint int8_t4_packed \
    uint8_t4_packed mips_type mips_slice_type sample_type sample_slice_type RayDesc HitObject \
    BuiltInTriangleIntersectionAttributes omnipotent any pointer Simple C TBAA";

/// Whether the compiler, LLVM or DXIL made all of a name.
pub(super) fn is_builtin(name: &[u8]) -> bool {
    let is_separator =
        |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
    let is_known = |word: &[u8]| {
        word.iter().all(u8::is_ascii_digit)
            || names::is_object(word)
            || COMPILERS_WORDS
                .split(' ')
                .any(|known| known.as_bytes() == word)
    };
    let is_reserved = name.starts_with(b"llvm.") || name.starts_with(b"dx.");
    // Early compilers put this before a copy of the user's struct.
    is_reserved && !name.starts_with(b"dx.alignment.") || name.split(is_separator).all(is_known)
}

/// Gives out what stands in for names.
pub(super) struct Aliases {
    is_library: bool,
    count: usize,
}

impl Aliases {
    pub(super) fn new(is_library: bool) -> Self {
        Self {
            is_library,
            count: 0,
        }
    }

    /// For a name that means nothing outside the module.
    pub(super) fn private(&mut self, prefix: &str) -> String {
        self.count += 1;
        format!("{prefix}{}", self.count)
    }

    /// For a name that a linker matches between libraries. It is the same in each of them.
    pub(super) fn shared(&mut self, prefix: &str, name: &[u8]) -> String {
        if !self.is_library {
            return self.private(prefix);
        }
        format!(
            "{prefix}{:016x}",
            u128::from_be_bytes(Md5::digest(name).into()) >> 64
        )
    }

    /// For a struct. DXC knows its objects by how their names start and end, so those parts stay.
    pub(super) fn of_struct(&mut self, name: &[u8]) -> Vec<u8> {
        let (alias, own) = (self.shared("s", name), names::without_prefixes(name));
        let open = own.iter().position(|&byte| byte == b'<');
        let close = own.iter().rposition(|&byte| byte == b'>');
        let (before, after) = match open.zip(close) {
            Some((open, close)) if names::is_object(own) && is_builtin(&own[close..]) => {
                (&own[..=open], &own[close..])
            }
            _ => Default::default(),
        };
        [
            &name[..name.len() - own.len()],
            before,
            alias.as_bytes(),
            after,
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_compiler_made_of_a_name_stays() {
        for name in [
            "class.RWTexture2D<vector<float, 4> >::mips_type",
            "class.matrix.float.4.4",
            "dx.types.Handle",
        ] {
            assert!(is_builtin(name.as_bytes()), "{name}");
        }
        let mut aliases = Aliases::new(false);
        for (name, alias) in [
            (
                "hostlayout.class.StructuredBuffer<Boss>",
                "hostlayout.class.StructuredBuffer<s1>",
            ),
            ("struct.Pair<Boss, float>", "struct.s2"),
            (
                "dx.alignment.legacy.struct.Boss",
                "dx.alignment.legacy.struct.s3",
            ),
            ("struct.é", "struct.s4"),
        ] {
            assert!(!is_builtin(name.as_bytes()), "{name}");
            assert_eq!(aliases.of_struct(name.as_bytes()), alias.as_bytes());
        }
    }
}
