//! The mangled name of a high-level function: `dx.hl.GROUP.OPERATOR-OR-MARKS.TYPE`.

use dxil_base::{open_flags, text::Put};
use dxil_bitcode::ir::{AttributeKind, Function, Module};

use super::Group;

const PREFIX: &str = "dx.hl.";

open_flags! {
    /// The attributes that a name spells out, so that functions which differ only in them stay
    /// apart. A name has them in this order.
    pub struct Marks(u8) {
        /// `noduplicate`.
        NO_DUPLICATE = 1 => "nd",
        /// `readnone`.
        READ_NONE = 2 => "rn",
        /// `readonly`.
        READ_ONLY = 4 => "ro",
        /// The result depends on the other lanes of the wave.
        WAVE = 8 => "wave",
    }
}

impl Marks {
    /// The marks that a function's attributes call for.
    pub fn of(module: &Module, function: &Function) -> Self {
        let has = |kind| module.has_attribute(function.attributes, kind);
        let is_wave = module
            .string_attribute(function.attributes, "dx.wave-sensitive")
            .is_some();
        let marks = [
            (Self::NO_DUPLICATE, has(AttributeKind::NO_DUPLICATE)),
            (Self::READ_NONE, has(AttributeKind::READ_NONE)),
            (Self::READ_ONLY, has(AttributeKind::READ_ONLY)),
            (Self::WAVE, is_wave),
        ];
        Self(
            marks
                .iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(mark, _)| mark.0)
                .sum(),
        )
    }

    /// The spelling of each mark that is set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::ALL
            .iter()
            .filter(move |&&mark| self.contains(mark))
            .filter_map(|mark| mark.name())
    }

    fn parse(mut text: &[u8]) -> Option<Self> {
        let mut marks = Self::EMPTY;
        for mark in Self::ALL {
            if let Some(rest) = text.strip_prefix(mark.name()?.as_bytes()) {
                marks.0 |= mark.0;
                text = rest;
            }
        }
        text.is_empty().then_some(marks)
    }
}

/// The name of a high-level function, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Name<'a> {
    /// The group.
    pub group: Group,
    /// The operator, such as `+` or `colLoad`, in the groups whose names have one; else empty.
    pub operator: &'a [u8],
    /// The marks, in the groups whose names have them.
    pub marks: Marks,
    /// The function's type as LLVM prints it. Where the compiler gives the function a body, the
    /// intrinsic's name comes first, with nothing between.
    pub signature: &'a [u8],
}

impl<'a> Name<'a> {
    /// The name that DXC gives a function. Marks that the group does not spell are dropped.
    pub fn new(group: Group, opcode: u32, marks: Marks, signature: &'a [u8]) -> Self {
        let spells_marks = match group {
            Group::Subscript => true,
            Group::CreateHandle | Group::AnnotateHandle => false,
            _ => group.operators().is_empty(),
        };
        Self {
            group,
            operator: group.spelling(opcode).as_bytes(),
            marks: if spells_marks { marks } else { Marks::EMPTY },
            signature,
        }
    }

    /// Takes a name apart. `None` if it is not that of a high-level function.
    pub fn parse(name: &'a [u8]) -> Option<Self> {
        let (tag, rest) = split(name.strip_prefix(PREFIX.as_bytes())?)?;
        let group = *Group::ALL
            .iter()
            .find(|group| group.tag().as_bytes() == tag)?;
        let (middle, signature) = split(rest)?;
        if group.operators().is_empty() {
            return Some(Self {
                group,
                operator: b"",
                marks: Marks::parse(middle)?,
                signature,
            });
        }
        // A subscript has both an operator and marks, though older compilers left the marks out.
        let marked = split(signature)
            .filter(|(marks, _)| group == Group::Subscript && !marks.is_empty())
            .and_then(|(marks, signature)| Some((Marks::parse(marks)?, signature)));
        let (marks, signature) = marked.unwrap_or((Marks::EMPTY, signature));
        Some(Self {
            group,
            operator: middle,
            marks,
            signature,
        })
    }

    /// Puts the name together.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.put(PREFIX)
            .put(self.group.tag())
            .put(".")
            .put(self.operator);
        if self.group == Group::Subscript && !self.marks.is_empty() {
            out.put(".");
        }
        for mark in self.marks.names() {
            out.put(mark);
        }
        out.put(".").put(self.signature);
        out
    }
}

/// What stands before the first dot, and what after.
fn split(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let dot = text.iter().position(|&byte| byte == b'.')?;
    Some((&text[..dot], &text[dot + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_apart_and_go_back_together() {
        let cases = [
            ("dx.hl.op.ndwave.void (i32)", Group::Intrinsic, "", Marks(9)),
            (
                "dx.hl.op..sincosvoid (i32, float)",
                Group::Intrinsic,
                "",
                Marks::EMPTY,
            ),
            (
                "dx.hl.binop.%.%class.matrix.int.2.2 (i32)",
                Group::Binary,
                "%",
                Marks::EMPTY,
            ),
            (
                "dx.hl.cast..%dx.types.NodeHandle (i32)",
                Group::Cast,
                "",
                Marks::EMPTY,
            ),
            (
                "dx.hl.subscript.[].rn.%struct.S* (i32)",
                Group::Subscript,
                "[]",
                Marks::READ_NONE,
            ),
            (
                "dx.hl.subscript.cb.%struct.S* (i32)",
                Group::Subscript,
                "cb",
                Marks::EMPTY,
            ),
        ];
        for (text, group, operator, marks) in cases {
            let name = Name::parse(text.as_bytes()).unwrap();
            assert_eq!(
                (name.group, name.operator, name.marks),
                (group, operator.as_bytes(), marks)
            );
            assert_eq!(name.to_bytes(), text.as_bytes());
        }
    }

    #[test]
    fn other_names_are_not_high_level() {
        for text in [
            "dx.op.unary.f32",
            "dx.hl.op",
            "dx.hl.new..void ()",
            "dx.hl.op.rnnd.void ()",
        ] {
            assert_eq!(Name::parse(text.as_bytes()), None, "{text}");
        }
    }
}
