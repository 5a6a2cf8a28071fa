//! What becomes of structs that share a name when LLVM loads modules into one context.

use crate::ir::{Module, Type, TypeId};
use dxil_base::text::Put;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The names of a module's structs once loaded. A struct whose name is taken merges with the one
/// that has it if their members are the same, and gets a numeric suffix if not.
#[derive(Debug)]
pub struct StructNames<'a> {
    module: &'a Module,
    renamed: FxHashMap<TypeId, Vec<u8>>,
    /// For a struct that merged with one of its own module, that one.
    merged: FxHashMap<TypeId, TypeId>,
}

impl<'a> StructNames<'a> {
    /// The names in `module`, loaded alone or after another.
    pub fn new(module: &'a Module, after: Option<&'a Module>) -> Self {
        let mut context = Context::default();
        let types = module.types().len() + after.map_or(0, |it| it.types().len());
        context.identities.reserve(types);
        context.by_name.reserve(types / 3);
        if let Some(earlier) = after {
            context.shapes.reserve(14);
            context.load(earlier);
        }
        context.load(module)
    }

    /// The name of a struct; empty if it has none.
    pub fn get(&self, ty: TypeId) -> &[u8] {
        let renamed = self.renamed.get(&ty).map(Vec::as_slice);
        renamed.unwrap_or_else(|| self.module.struct_name(ty))
    }

    /// The struct that stands for this one.
    pub(super) fn representative(&self, ty: TypeId) -> TypeId {
        self.merged.get(&ty).copied().unwrap_or(ty)
    }
}

/// A type of one of the loaded modules, whose types are numbered on from `first`.
#[derive(Clone, Copy)]
struct Loaded<'a> {
    module: &'a Module,
    first: usize,
    ty: TypeId,
}

impl Loaded<'_> {
    fn index(self) -> usize {
        self.first + self.ty.index()
    }
}

/// A name without its numeric suffix, and the suffix. So one can be added without a copy.
type Name<'a> = (&'a [u8], Option<u32>);

fn split_suffix(name: &[u8]) -> Name<'_> {
    let digits = name.iter().rev().take_while(|it| it.is_ascii_digit());
    let (stem, digits) = name.split_at(name.len() - digits.count());
    let suffixed = || match (stem, digits) {
        ([stem @ .., b'.'], [b'0'] | [b'1'..=b'9', ..]) => {
            Some((stem, Some(str::from_utf8(digits).ok()?.parse().ok()?)))
        }
        _ => None,
    };
    suffixed().unwrap_or((name, None))
}

#[derive(Default)]
struct Context<'a> {
    by_name: FxHashMap<Name<'a>, Loaded<'a>>,
    next_suffix: u32,
    /// For each loaded type that has been asked about, the first one equal to it.
    identities: Vec<Option<TypeId>>,
    /// Types without a name, made of identities.
    shapes: FxHashMap<Type, TypeId>,
}

impl<'a> Context<'a> {
    fn load(&mut self, module: &'a Module) -> StructNames<'a> {
        let mut names = StructNames {
            module,
            renamed: FxHashMap::default(),
            merged: FxHashMap::default(),
        };
        let first = self.identities.len();
        self.identities.resize(first + module.types().len(), None);
        for ty in (0..module.types().len()).map(TypeId::new) {
            let name = module.struct_name(ty);
            if name.is_empty() {
                continue;
            }
            let new = Loaded { module, first, ty };
            let holder = *self.by_name.entry(split_suffix(name)).or_insert(new);
            if holder.index() == new.index() {
                continue;
            }
            // A struct takes its suffix before it is found to merge.
            let suffix = self.take_suffix(name, new);
            if !self.same_members(holder, new) {
                let mut renamed = name.to_vec();
                renamed.put(".").put_int(suffix);
                names.renamed.insert(ty, renamed);
                continue;
            }
            self.identities[new.index()] = Some(self.identity(holder));
            if holder.first == first {
                names.merged.insert(ty, holder.ty);
            }
        }
        names
    }

    fn take_suffix(&mut self, name: &'a [u8], owner: Loaded<'a>) -> u32 {
        loop {
            let suffix = self.next_suffix;
            self.next_suffix += 1;
            if let Entry::Vacant(free) = self.by_name.entry((name, Some(suffix))) {
                free.insert(owner);
                return suffix;
            }
        }
    }

    fn same_members(&mut self, holder: Loaded<'a>, new: Loaded<'a>) -> bool {
        let (held, added) = (&holder.module[holder.ty], &new.module[new.ty]);
        let is_packed = |ty: &Type| matches!(ty, Type::Struct { packed: true, .. });
        matches!(added, Type::Struct { .. })
            && is_packed(held) == is_packed(added)
            && held.members().len() == added.members().len()
            && held.members().iter().zip(added.members()).all(|(&a, &b)| {
                self.identity(Loaded { ty: a, ..holder }) == self.identity(Loaded { ty: b, ..new })
            })
    }

    fn identity(&mut self, loaded: Loaded<'a>) -> TypeId {
        if let Some(known) = self.identities[loaded.index()] {
            return known;
        }
        let mut identity = TypeId::new(loaded.index());
        if loaded.module[loaded.ty].name().is_none() {
            let mut shape = loaded.module[loaded.ty].clone();
            for ty in shape.subtypes_mut() {
                *ty = self.identity(Loaded { ty: *ty, ..loaded });
            }
            identity = *self.shapes.entry(shape).or_insert(identity);
        }
        self.identities[loaded.index()] = Some(identity);
        identity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_struct(module: &mut Module, name: &str, member: TypeId) -> TypeId {
        let name = Some(module.add_text(name));
        let element = member;
        let members = [module.add_type(Type::Array { len: 2, element })].into();
        let packed = false;
        module.add_type(Type::Struct {
            name,
            members,
            packed,
        })
    }

    #[test]
    fn a_merged_struct_uses_up_a_suffix() {
        let (mut program, mut reflection) = (Module::default(), Module::default());
        let common = program.common;
        let inner = add_struct(&mut program, "inner", common.i32);
        add_struct(&mut program, "outer", inner);
        add_struct(&mut program, "other", common.i32);

        reflection.add_type(Type::Float);
        let inner = add_struct(&mut reflection, "inner", common.i32);
        let outer = add_struct(&mut reflection, "outer", inner);
        let other = add_struct(&mut reflection, "other", common.i1);
        let names = StructNames::new(&reflection, Some(&program));
        assert_eq!(names.get(outer), b"outer");
        assert_eq!(names.get(other), b"other.2");
    }
}
