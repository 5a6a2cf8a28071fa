//! Turning any name into an identifier that is legal and not yet taken.

use rustc_hash::FxHashMap;

use super::Language;

/// Keywords, the types that the header uses, and macros of the usual compilers and of windows.h.
const CPP_RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char char8_t char16_t char32_t class co_await co_return co_yield compl concept const consteval \
    constexpr constinit const_cast continue decltype default delete do double dynamic_cast else \
    enum explicit export extern false float for friend goto if inline int long mutable namespace \
    new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq \
    std size_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t \
    NULL errno linux unix near far small interface _Pragma _Complex _WIN32 _WIN64 _DEBUG";

const RUST_RESERVED: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self Self static struct super trait true try type typeof unsafe unsized \
    use virtual where while yield \
    core u8 u16 u32 u64 usize i8 i16 i32 i64 f32 f64";

/// The identifiers that must differ from one another.
pub(super) struct Scope {
    language: Language,
    /// For each that is taken, the last number that was put after it.
    taken: FxHashMap<String, usize>,
}

impl Scope {
    pub(super) fn new(language: Language, taken: &[&str]) -> Self {
        Self {
            language,
            taken: taken.iter().map(|&name| (name.into(), 1)).collect(),
        }
    }

    /// An identifier that is as near to `name` as it can be.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let wanted = legal(name, self.language);
        let mut identifier = wanted.clone();
        while self.taken.contains_key(&identifier) {
            let number = self.taken.entry(wanted.clone()).or_default();
            *number += 1;
            identifier = format!("{}_{number}", wanted.trim_end_matches('_'));
        }
        self.taken.insert(identifier.clone(), 1);
        identifier
    }
}

fn legal(name: &str, language: Language) -> String {
    let is_foreign = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let words: Vec<_> = name
        .split(is_foreign)
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("_");
    let reserved = match language {
        Language::Cpp => CPP_RESERVED,
        Language::Rust => RUST_RESERVED,
    };
    match name.as_bytes() {
        [] | [b'_'] => "unnamed".into(),
        [b'0'..=b'9', ..] => format!("_{name}"),
        // C++ compilers keep these for themselves.
        [b'_', b'_', ..] if language == Language::Cpp => format!("m{name}"),
        _ if reserved.split(' ').any(|word| word == name) => name + "_",
        _ => name,
    }
}

/// Text for a `//` comment, which neither a line break nor a final backslash may carry further.
pub(super) fn comment(text: &str) -> String {
    let is_safe = |letter: &char| matches!(letter, ' '..='~') && !"\\?".contains(*letter);
    let safe = |letter| Some(letter).filter(is_safe).unwrap_or('_');
    text.chars().map(safe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_legal_identifier_of_its_own() {
        let names = [
            "$Globals",
            "a::b<c, 2>",
            "a_b_c_2",
            "type",
            "new",
            "2d",
            "é",
            "",
            "__x",
        ];
        let claim_all = |language| {
            let mut scope = Scope::new(language, &[]);
            names.map(|name| scope.claim(name)).join(" ")
        };
        assert_eq!(
            claim_all(Language::Cpp),
            "Globals a_b_c_2 a_b_c_2_2 type new_ _2d unnamed unnamed_2 m__x"
        );
        assert_eq!(
            claim_all(Language::Rust),
            "Globals a_b_c_2 a_b_c_2_2 type_ new _2d unnamed unnamed_2 __x"
        );
    }

    #[test]
    fn a_comment_stays_on_its_line() {
        assert_eq!(comment("a\nb\\"), "a_b_");
    }
}
