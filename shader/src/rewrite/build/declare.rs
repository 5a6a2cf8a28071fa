//! Declaring the function of an operation, with the types that it takes.

use dxil_base::{
    Result, bail, error,
    text::{Put, printable},
};
use dxil_bitcode::ir::{GlobalId, Module, Type, TypeId};

use crate::metadata::{Records, ShaderFlags};
use crate::ops::{GROUP_SHARED_SPACE, OpType, Opcode, put_overload_name};

/// The function through which an operation is called, which is declared if it is new.
///
/// `overloads` has one type for each of [`Operation::overloads`](crate::ops::Operation::overloads):
/// `float` for `dx.op.unary.f32`, and none for `dx.op.barrier`.
pub fn declare_operation(
    module: &mut Module,
    opcode: Opcode,
    overloads: &[TypeId],
) -> Result<GlobalId> {
    let operation = opcode
        .operation()
        .ok_or_else(|| error!(Request: "{opcode} is no known opcode"))?;
    let (wanted, given) = (operation.overloads.len(), overloads.len());
    if wanted != given {
        bail!(Request: "{opcode} has {wanted} overloads, and {given} are given");
    }
    if overloads
        .iter()
        .any(|ty| ty.index() >= module.types().len())
    {
        bail!(Request: "an overload of {opcode} is no type of this module");
    }
    let class = operation.class;
    let declared = [OpType::I32]
        .into_iter()
        .chain(class.parameters.iter().map(|it| it.ty));
    let parameters = declared.map(|ty| add_op_type(module, ty, overloads));
    let function_type = Type::Function {
        parameters: parameters.collect::<Result<_>>()?,
        result: add_op_type(module, class.result, overloads)?,
        variadic: false,
    };
    let function_type = module.add_type(function_type);

    let instance = operation.instance(module, function_type);
    let Some(instance) = instance.filter(|it| it.is_allowed() && it.overloads() == overloads)
    else {
        bail!(Request: "{opcode} has no overload of this type");
    };
    let mut name = Vec::new();
    instance.put_function_name(&mut name);
    match module.find_global(&name) {
        Some(function) if module[function].value_type == function_type => Ok(function),
        Some(_) => bail!(Request: "the module has @{} with another type", printable(&name)),
        None => {
            let attributes = class.add_attributes(module);
            Ok(module.declare_function(name, function_type, Some(attributes)))
        }
    }
}

/// The type that stands for `declared` under these overloads.
pub(super) fn add_op_type(
    module: &mut Module,
    declared: OpType,
    overloads: &[TypeId],
) -> Result<TypeId> {
    let overload = |index: usize| {
        let missing = || error!(Request: "{declared:?} needs an overload");
        overloads.get(index).copied().ok_or_else(missing)
    };
    let (i1, i32) = (module.common.i1, module.common.i32);
    let vector = |module: &mut Module, len, element| module.add_type(Type::Vector { len, element });
    let per_lane = |module: &mut Module, scalar| {
        Ok(match module[overload(0)?] {
            Type::Vector { len, .. } => vector(module, len, scalar),
            _ => scalar,
        })
    };
    Ok(match declared {
        OpType::Void => module.common.void,
        OpType::I1 => i1,
        OpType::I8 => module.add_type(Type::Integer { bits: 8 }),
        OpType::I16 => module.add_type(Type::Integer { bits: 16 }),
        OpType::I32 => i32,
        OpType::I64 => module.add_type(Type::Integer { bits: 64 }),
        OpType::F16 => module.add_type(Type::Half),
        OpType::F32 => module.add_type(Type::Float),
        OpType::F64 => module.add_type(Type::Double),
        OpType::F32Pointer => {
            let float = module.add_type(Type::Float);
            module.pointer_to(float, 0)
        }
        OpType::I32Pair => vector(module, 2, i32),
        OpType::T => overload(0)?,
        OpType::T1 => overload(1)?,
        OpType::T2 => overload(2)?,
        OpType::T3 => overload(3)?,
        OpType::SharedT1 => module.pointer_to(overload(1)?, GROUP_SHARED_SPACE),
        OpType::ElementOfT => module.scalar_type(overload(0)?),
        OpType::I1PerLane => return per_lane(module, i1),
        OpType::I32PerLane => return per_lane(module, i32),
        OpType::NineT => vector(module, 9, overload(0)?),
        OpType::FourT | OpType::ResRet | OpType::CBufRet => {
            overloaded_struct(module, declared, overload(0)?)?
        }
        _ => fixed_struct(module, declared),
    })
}

/// A struct whose name and members follow from the overload.
fn overloaded_struct(module: &mut Module, declared: OpType, overload: TypeId) -> Result<TypeId> {
    let status = module.common.i32;
    let (prefix, members) = match (declared, &module[overload]) {
        (OpType::FourT, _) => ("dx.types.four", vec![overload; 4]),
        (OpType::ResRet, Type::Vector { .. }) => ("dx.types.ResRet.", vec![overload, status]),
        (OpType::ResRet, _) => ("dx.types.ResRet.", [&[overload; 4][..], &[status]].concat()),
        (_, scalar) => {
            let in_row = match scalar.scalar_bits() {
                Some(64) => 2,
                Some(16) if has_native_16_bits(module)? => 8,
                _ => 4,
            };
            ("dx.types.CBufRet.", vec![overload; in_row])
        }
    };
    let mut name = Vec::from(prefix);
    put_overload_name(module, overload, &mut name);
    name.put(if members.len() == 8 { ".8" } else { "" });
    Ok(named_struct(module, &name, &members))
}

fn has_native_16_bits(module: &Module) -> Result<bool> {
    let entries = Records::decode(module)?.entry_points;
    let flags = entries.first().map(|entry| entry.properties.flags);
    Ok(flags.is_some_and(|flags| flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)))
}

/// A struct that is the same in every overload.
fn fixed_struct(module: &mut Module, declared: OpType) -> TypeId {
    let (i1, i32) = (module.common.i1, module.common.i32);
    let i8 = module.add_type(Type::Integer { bits: 8 });
    let members = match declared {
        OpType::Handle | OpType::NodeHandle | OpType::NodeRecordHandle | OpType::HitObject => {
            vec![module.pointer_to(i8, 0)]
        }
        OpType::ResBind => vec![i32, i32, i32, i8],
        OpType::Dimensions | OpType::FourI32 => vec![i32; 4],
        OpType::SamplePos => vec![module.add_type(Type::Float); 2],
        OpType::I32WithCarry => vec![i32, i1],
        _ => vec![i32; 2],
    };
    named_struct(
        module,
        declared.struct_name().unwrap_or_default().as_bytes(),
        &members,
    )
}

/// The module's struct of this name, or else a new one with these members.
pub(super) fn named_struct(module: &mut Module, name: &[u8], members: &[TypeId]) -> TypeId {
    let mut types = (0..module.types().len()).map(TypeId::new);
    types
        .find(|&ty| module.struct_name(ty) == name)
        .unwrap_or_else(|| {
            let name = Some(module.add_text(name));
            module.add_type(Type::Struct {
                name,
                members: members.into(),
                packed: false,
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ops::Operation;

    #[test]
    fn every_operation_is_declared_as_the_validator_wants_it() {
        let mut module = Module::default();
        let mut types: Vec<_> = [Type::Float, Type::Half, Type::Double]
            .into_iter()
            .chain([1, 8, 16, 32, 64].map(|bits| Type::Integer { bits }))
            .map(|ty| module.add_type(ty))
            .collect();
        let object = named_struct(&mut module, b"struct.Payload", &[types[0]]);
        types.extend([object, module.pointer_to(object, 0)]);
        types.extend(
            [0, 6]
                .map(|at| types[at])
                .map(|element| module.add_type(Type::Vector { len: 4, element })),
        );

        for operation in Operation::all() {
            let count = operation.overloads.len() as u32;
            let choice = |number: usize| -> Vec<_> {
                (0..count)
                    .map(|at| types[number / types.len().pow(at) % types.len()])
                    .collect()
            };
            let mut choices = (0..types.len().pow(count)).map(choice);
            let declared =
                choices.find_map(|it| declare_operation(&mut module, operation.opcode, &it).ok());
            let function = declared.unwrap_or_else(|| panic!("{}", operation.name));
            let instance = operation
                .instance(&module, module[function].value_type)
                .unwrap();
            assert!(instance.has_right_type(false), "{}", operation.name);
        }
    }

    #[test]
    fn a_function_is_declared_once_and_a_wrong_overload_never() {
        let mut module = Module::default();
        let [float, double] = [Type::Float, Type::Double].map(|ty| module.add_type(ty));
        let sine = declare_operation(&mut module, Opcode::SIN, &[float]).unwrap();
        assert_eq!(
            declare_operation(&mut module, Opcode::COS, &[float]),
            Ok(sine)
        );
        assert_eq!(module.name(sine), b"dx.op.unary.f32");
        assert!(declare_operation(&mut module, Opcode::SIN, &[double]).is_err());
        assert!(declare_operation(&mut module, Opcode::SIN, &[]).is_err());
        assert_eq!(module.globals.len(), 1);
    }
}
