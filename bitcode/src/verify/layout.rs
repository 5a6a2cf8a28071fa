//! The data layout string, and the types that have no place in memory.

use crate::ir::{Module, Type, TypeId};

use super::{Place, Verifier};

pub(super) fn check_parameters(verifier: &Verifier) {
    let module = verifier.module;
    for (id, ty) in (0..).map(TypeId::new).zip(module.types()) {
        if ty
            .parameters()
            .iter()
            .any(|&it| matches!(module[it], Type::Void | Type::Function { .. }))
        {
            malformed!(
                verifier,
                Place::Module,
                "the type {} has a parameter that is no value",
                verifier.type_text(id)
            );
        }
    }
}

pub(super) fn is_rule(rule: &[u8]) -> bool {
    let Some((class, rest)) = rule.split_first().filter(|_| !rule.ends_with(b":")) else {
        return false;
    };
    let mut fields = rest.split(|&byte| byte == b':');
    let number = |field: &[u8]| str::from_utf8(field).ok()?.parse::<u32>().ok();
    let bytes = |field: &[u8]| number(field).filter(|it| it % 8 == 0).map(|it| it / 8);
    let key = fields
        .next()
        .and_then(|it| if it.is_empty() { Some(0) } else { number(it) });
    let key = key.filter(|&it| it < 1 << 24);
    match class {
        b'e' | b'E' | b's' => return true,
        b'm' => return matches!(rest, [b':', b'e' | b'o' | b'm' | b'w' | b'x']),
        b'S' => return key.is_some_and(|it| it % 8 == 0),
        b'n' => return key > Some(0) && fields.all(|it| number(it) > Some(0)),
        b'p' if key.is_some() && fields.next().and_then(bytes) > Some(0) => {}
        b'i' | b'f' | b'v' if key.is_some() => {}
        b'a' if key == Some(0) => {}
        _ => return false,
    }
    let required = fields.next().and_then(bytes);
    let preferred = fields.next().map_or(required, bytes);
    let is_alignment = |it: u32| it.is_power_of_two() && it < 1 << 16 || it == 0 && *class == b'a';
    required.is_some_and(is_alignment)
        && preferred.is_some_and(is_alignment)
        && preferred >= required
}

/// By type, whether it has a size.
pub(super) fn sized_types(module: &Module) -> Vec<bool> {
    fn is_sized(module: &Module, ty: TypeId, known: &mut [Option<bool>]) -> bool {
        let answer = known[ty.index()].unwrap_or_else(|| match &module[ty] {
            Type::Pointer { .. } => true,
            other if other.element_count().is_some() => {
                other.subtypes().all(|it| is_sized(module, it, known))
            }
            other => other.scalar_bits().is_some(),
        });
        known[ty.index()] = Some(answer);
        answer
    }
    let mut known = vec![None; module.types().len()];
    (0..known.len())
        .map(|index| is_sized(module, TypeId::new(index), &mut known))
        .collect()
}
