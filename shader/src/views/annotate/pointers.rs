//! The names of what pointers point to: variables, payloads, records, and the contents of a
//! high-level module's resources.

use super::Scope;
use super::names::{Name, put_name};
use super::resources::GLOBALS;
use crate::hl::Group;
use crate::metadata::StructAnnotation;
use crate::{Program, names};
use dxil_base::text::Put;
use dxil_bitcode::ir::{Op, Text, Type, TypeId, Value};
use rustc_hash::FxHashMap;

/// The steps from a pointer back to its variable, and the indices in one step, that are followed.
const MOST_STEPS: usize = 8;

/// A variable's name in the source. DXC splits one of a struct type into a variable for each
/// member, and only the numbers that it adds tell those apart: `\01?tile@@3PAUCell@@A.1.1dim`.
fn variable_name(symbol: &[u8]) -> Vec<u8> {
    let (source, mut name) = (names::unmangled(symbol), Vec::new());
    put_name(source, &mut name);
    if source != symbol {
        let additions = symbol.split(|&byte| byte == b'.').skip(1).take(MOST_STEPS);
        for number in additions.filter(|it| it.iter().all(u8::is_ascii_digit)) {
            put_name(number, name.put("."));
        }
    }
    name
}

/// A module's annotated structs, by name.
pub(super) fn structs(program: &Program) -> FxHashMap<&[u8], &StructAnnotation> {
    let all = program.type_annotations().into_iter();
    let all = all.flat_map(|all| all.structs());
    all.map(|it| (program.module().struct_name(it.ty), it))
        .collect()
}

impl<'a> Scope<'a> {
    /// What a pointer points to, if that is more than a local variable or an element of one.
    pub(super) fn pointer_name(self, pointer: Value) -> Option<Name> {
        self.module[self.module.type_of(pointer, self.body)].pointee()?;
        // Inside an index, only a variable or one step into it is worth spelling out.
        self.path(pointer, if self.depth == 0 { MOST_STEPS } else { 2 })
    }

    fn path(self, pointer: Value, steps: usize) -> Option<Name> {
        let steps = steps.checked_sub(1)?;
        if let Value::Global(id) = pointer {
            self.module[id].variable()?;
            let name = variable_name(self.module.name(id));
            return (!name.is_empty()).then(|| Name::whole(name));
        }
        match self.module.operation(pointer, self.body)? {
            (Op::GetElementPtr { .. }, &[base, first, ref indices @ ..])
                if self.module.integer(first) == Some(0) && indices.len() <= MOST_STEPS =>
            {
                self.step(base, self.path(base, steps), indices)
            }
            (Op::Cast(_), &[base]) => self.path(base, steps),
            _ => self.subscript(pointer, steps),
        }
    }

    /// A high-level subscript of a resource.
    fn subscript(self, pointer: Value, steps: usize) -> Option<Name> {
        let call = self.all.high_level.call(self.body.instruction(pointer)?)?;
        let (Group::Subscript, &[_, base, ref indices @ ..]) = (call.name.group, call.arguments)
        else {
            return None;
        };
        let Some(mut path) = self.handle_name(base) else {
            // The rest of a matrix's subscripts count in memory order, which is no help.
            return Some(self.path(base, steps)?.member("elements"));
        };
        if call.opcode_name() != Some("CBufferSubscript") {
            for &index in indices.iter().take(2).rev() {
                self.put_index(&self.whole(index), &mut path);
            }
        }
        Some(Name::whole(path))
    }

    /// Follows the indices of a `getelementptr` from a base, which is nameless if it is local.
    fn step(self, base: Value, named: Option<Name>, indices: &[Value]) -> Option<Name> {
        let mut ty = self.module[self.module.type_of(base, self.body)].pointee()?;
        let mut says_more = named.is_some();
        let mut path = named.map_or_else(|| self.local_name(base, ty), Name::text);
        for &index in indices {
            let number = self.module.integer(index);
            match self.module[ty] {
                Type::Struct { .. } => {
                    let member = self.member(ty, number?)?;
                    if path == GLOBALS {
                        path.clear();
                    }
                    // A `ConstantBuffer<T>` is one member with the buffer's own name.
                    let repeats = path.split(|&byte| byte == b'[').next() == Some(member)
                        && self.module[ty].members().len() == 1;
                    if !member.is_empty() && !repeats {
                        let dot = if path.is_empty() { "" } else { "." };
                        put_name(member, path.put(dot));
                    }
                    says_more = true;
                }
                Type::Vector { len, .. } => {
                    return says_more.then(|| self.column_name(path, index, len));
                }
                _ => self.put_index(&self.whole(index), &mut path),
            }
            ty = self.module[ty].element(number.unwrap_or(0))?;
        }
        says_more.then(|| Name::whole(path))
    }

    /// A variable or parameter by its name, or else by its struct's.
    fn local_name(self, value: Value, ty: TypeId) -> Vec<u8> {
        let name = match value {
            Value::Argument(position) => self.body.arguments[position as usize].name,
            Value::Instruction(id) => self.body[id].name,
            _ => Text::EMPTY,
        };
        let mut text = Vec::new();
        match &self.module[name] {
            [] => put_name(
                names::of_struct(self.module.struct_name(self.module.without_arrays(ty))),
                &mut text,
            ),
            name => put_name(name, &mut text),
        }
        text
    }

    /// The name of a struct's member, from the module itself or else from the described one.
    fn member(self, ty: TypeId, position: u64) -> Option<&'a [u8]> {
        let own = self.all.program.type_annotations().ok();
        let (module, annotation) = match own.and_then(|all| all.of_struct(ty)) {
            Some(annotation) => (self.module, annotation),
            None => (self.all.described.module(), self.described_struct(ty)?),
        };
        let field = annotation.fields.get(usize::try_from(position).ok()?)?;
        field.bitfields.is_empty().then(|| &module[field.name])
    }

    fn described_struct(self, ty: TypeId) -> Option<&'a StructAnnotation> {
        let annotation = self.all.structs.get(self.module.struct_name(ty)).copied();
        annotation.filter(|it| it.fields.len() == self.module[ty].members().len())
    }
}
