//! An operation with its overloads chosen: the name and the type that its function must have.

use dxil_base::text::Put;
use dxil_bitcode::ir::{Module, Type, TypeId};

use super::{FUNCTION_PREFIX, GROUP_SHARED_SPACE, OpType, Operation, TypeSet};

const MATRIX_PREFIX: &[u8] = b"dx.types.LinAlgMatrix";

/// An operation, and the overloads that a function's type gives it.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    module: &'a Module,
    operation: &'static Operation,
    function_type: &'a Type,
    overloads: [TypeId; 4],
}

impl Operation {
    /// Reads the overloads off the type of a function that the operation is called through.
    /// `None` if the type is too unlike the operation's to have them.
    pub fn instance<'a>(
        &'static self,
        module: &'a Module,
        function_type: TypeId,
    ) -> Option<Instance<'a>> {
        use OpType::*;
        let mut instance = Instance {
            module,
            operation: self,
            function_type: &module[function_type],
            // What stands if no parameter has the overload's type, as in QuadVote.
            overloads: [module.common.i1; 4],
        };
        let mut known = [false; 4];
        for (declared, actual) in instance.slots() {
            let (index, overload) = match declared {
                T => (0, actual),
                T1 => (1, actual),
                T2 => (2, actual),
                T3 => (3, actual),
                SharedT1 => (1, actual.and_then(|ty| module[ty].pointee())),
                ResRet | CBufRet | FourT | NineT => {
                    (0, actual.and_then(|ty| module[ty].element(0)))
                }
                _ => continue,
            };
            if !std::mem::replace(&mut known[index], true) {
                instance.overloads[index] = overload?;
            }
        }
        Some(instance)
    }

    /// Whether the name of the operation's function holds that of a struct. DXC puts such a name
    /// right when it loads a module, since linking can rename the struct.
    pub fn is_named_after_struct(&self) -> bool {
        let structs = [TypeSet::STRUCT, TypeSet::OBJECT];
        self.overloads
            .iter()
            .any(|it| structs.iter().any(|&kind| it.types.intersects(kind)))
    }
}

impl<'a> Instance<'a> {
    /// The type of each overload.
    pub fn overloads(&self) -> &[TypeId] {
        &self.overloads[..self.operation.overloads.len()]
    }

    /// Whether the operation has these overloads.
    pub fn is_allowed(&self) -> bool {
        let module = self.module;
        let mut pairs = self.overloads().iter().zip(self.operation.overloads);
        pairs.all(|(&ty, allowed)| match module[ty] {
            Type::Vector { element, .. } => {
                allowed.vector_elements.intersects(kind_of(module, element))
            }
            _ => allowed.types.intersects(kind_of(module, ty)),
        })
    }

    /// Appends the name that the function must have, such as `dx.op.unary.f32`.
    pub fn put_function_name(&self, out: &mut Vec<u8>) {
        out.put(FUNCTION_PREFIX).put(self.operation.class.name);
        for &ty in self.overloads() {
            put_overload_name(self.module, ty, out.put("."));
        }
    }

    /// Whether the function's result and parameters are the operation's. A cbuffer row holds
    /// eight 16-bit values where they are native, and four at minimum precision.
    pub fn has_right_type(&self, native_16_bit: bool) -> bool {
        matches!(self.function_type, Type::Function { variadic: false, parameters, .. }
            if parameters.len() == self.operation.class.parameters.len() + 1)
            && self.slots().all(|(declared, actual)| {
                actual.is_some_and(|actual| self.is(declared, actual, native_16_bit))
            })
    }

    /// The result, the opcode and each parameter, as declared and as the function has it.
    fn slots(&self) -> impl Iterator<Item = (OpType, Option<TypeId>)> + use<'a> {
        let class = self.operation.class;
        let actual = self.function_type.parameters();
        let declared = [OpType::I32]
            .into_iter()
            .chain(class.parameters.iter().map(|it| it.ty));
        let parameters = declared
            .enumerate()
            .map(|(index, ty)| (ty, actual.get(index).copied()));
        [(class.result, self.function_type.result())]
            .into_iter()
            .chain(parameters)
    }

    fn is(&self, declared: OpType, actual: TypeId, native_16_bit: bool) -> bool {
        let module = self.module;
        let [t, t1, t2, t3] = self.overloads;
        let ty = &module[actual];
        let vector = |len, element| *ty == Type::Vector { len, element };
        let per_lane = |scalar| match module[t] {
            Type::Vector { len, .. } => vector(len, scalar),
            _ => actual == scalar,
        };
        let named_after_t = |prefix: &str, tail: &str| {
            let mut name = Vec::with_capacity(32);
            put_overload_name(self.module, t, name.put(prefix));
            module.struct_name(actual) == name.put(tail)
        };
        match declared {
            OpType::Void => *ty == Type::Void,
            OpType::I1 => actual == module.common.i1,
            OpType::I8 => ty.integer_bits() == Some(8),
            OpType::I16 => ty.integer_bits() == Some(16),
            OpType::I32 => actual == module.common.i32,
            OpType::I64 => ty.integer_bits() == Some(64),
            OpType::F16 => *ty == Type::Half,
            OpType::F32 => *ty == Type::Float,
            OpType::F64 => *ty == Type::Double,
            OpType::F32Pointer => {
                matches!(*ty, Type::Pointer { pointee, address_space: 0 } if module[pointee] == Type::Float)
            }
            OpType::I32Pair => vector(2, module.common.i32),
            OpType::T => actual == t,
            OpType::T1 => actual == t1,
            OpType::T2 => actual == t2,
            OpType::T3 => actual == t3,
            OpType::SharedT1 => {
                *ty == Type::Pointer {
                    pointee: t1,
                    address_space: GROUP_SHARED_SPACE,
                }
            }
            OpType::ElementOfT => actual == module.scalar_type(t),
            OpType::I1PerLane => per_lane(module.common.i1),
            OpType::I32PerLane => per_lane(module.common.i32),
            OpType::NineT => vector(9, t),
            OpType::FourT => named_after_t("dx.types.four", ""),
            OpType::ResRet => named_after_t("dx.types.ResRet.", ""),
            OpType::CBufRet => {
                let eight = native_16_bit && module[t].scalar_bits() == Some(16);
                named_after_t("dx.types.CBufRet.", if eight { ".8" } else { "" })
            }
            _ => declared.struct_name().map(str::as_bytes) == Some(module.struct_name(actual)),
        }
    }
}

/// Appends what an overload is called in the name of a function or struct, such as `v4f32`.
pub(crate) fn put_overload_name(module: &Module, ty: TypeId, out: &mut Vec<u8>) {
    let mut ty = module[ty].pointee().unwrap_or(ty);
    if let Type::Vector { len, element } = module[ty] {
        out.put("v").put_int(len);
        ty = element;
    }
    let name = module.struct_name(ty);
    match (module[ty].scalar_bits(), name.strip_prefix(MATRIX_PREFIX)) {
        (Some(bits), _) => out
            .put(if module[ty].is_float() { "f" } else { "i" })
            .put_int(bits),
        (None, Some(shape)) => out.put("m").put(shape),
        (None, None) => out.put(name),
    };
}

/// The one kind that a type is of, or none.
fn kind_of(module: &Module, ty: TypeId) -> TypeSet {
    let pointee = module[ty].pointee();
    match &module[pointee.unwrap_or(ty)] {
        Type::Half => TypeSet::F16,
        Type::Float => TypeSet::F32,
        Type::Double => TypeSet::F64,
        Type::Integer { bits: 1 } => TypeSet::I1,
        Type::Integer { bits: 8 } => TypeSet::I8,
        Type::Integer { bits: 16 } => TypeSet::I16,
        Type::Integer { bits: 32 } => TypeSet::I32,
        Type::Integer { bits: 64 } => TypeSet::I64,
        Type::Struct { .. } | Type::Opaque { .. } if pointee.is_some() => TypeSet::STRUCT,
        _ if !module.struct_name(ty).is_empty() => TypeSet::OBJECT,
        _ => TypeSet::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::Opcode;

    /// The name, and whether the overload and the type are right, of `T (i32, T)` as `opcode`.
    fn judge(opcode: Opcode, make: impl FnOnce(&mut Module) -> Type) -> (String, bool, bool) {
        let mut module = Module::default();
        let ty = make(&mut module);
        let result = module.add_type(ty);
        let parameters = [module.common.i32, result].into();
        let function = module.add_type(Type::Function {
            result,
            parameters,
            variadic: false,
        });
        let instance = opcode
            .operation()
            .unwrap()
            .instance(&module, function)
            .unwrap();
        let mut name = Vec::new();
        instance.put_function_name(&mut name);
        (
            String::from_utf8(name).unwrap(),
            instance.is_allowed(),
            instance.has_right_type(false),
        )
    }

    #[test]
    fn the_overload_names_the_function() {
        assert_eq!(
            judge(Opcode::SIN, |_| Type::Half),
            ("dx.op.unary.f16".into(), true, true)
        );
        let vector = |module: &mut Module| Type::Vector {
            len: 7,
            element: module.add_type(Type::Float),
        };
        assert_eq!(
            judge(Opcode::SIN, vector),
            ("dx.op.unary.v7f32".into(), true, true)
        );
    }

    #[test]
    fn overload_and_type_are_judged_apart() {
        assert_eq!(
            judge(Opcode::SIN, |_| Type::Double),
            ("dx.op.unary.f64".into(), false, true)
        );
        assert_eq!(
            judge(Opcode::FMAX, |_| Type::Float),
            ("dx.op.binary.f32".into(), true, false)
        );
    }
}
