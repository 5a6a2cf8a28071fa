//! The structs that pass between a shader and others: payloads, attributes, node records, and the
//! parameters of functions that are linked.

use super::{fields::Layouts, pipeline};
use crate::diff::{Diff, Failure, Options, Subject, Verdict, each_side, pairs::Pairs};
use dxil_bitcode::ir::{Body, GlobalId, Module, TypeId, Value};
use dxil_container::ShaderKind;
use dxil_shader::{
    Program,
    ops::{Call, Operand},
    reflect::{Payload, Structs},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::{BuildHasher, BuildHasherDefault};

/// The most calls between a record's pointer and its port: an annotation of each of the three
/// handles on the way, an allocation, an index and the creation.
const PORT_STEPS: usize = 8;

/// What a struct is passed as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    OwnPayload,
    OwnAttributes,
    /// Of an export, by position. The result follows the parameters.
    Parameter(usize),
    /// Of an import, by the hash of its name and the position.
    Argument(u64, usize),
    TracedPayload,
    CallableParameter,
    HitAttributes,
    MeshPayload,
    InputRecord,
    /// By the output's position, if the code shows it.
    OutputRecord(Option<u32>),
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::OwnPayload | Self::TracedPayload | Self::MeshPayload => "payload",
            Self::OwnAttributes | Self::HitAttributes => "attributes",
            Self::Parameter(_) | Self::Argument(..) | Self::CallableParameter => "parameter",
            Self::InputRecord | Self::OutputRecord(_) => "record",
        }
    }

    /// Whether the state object must allow for it, though no metadata mentions it.
    fn is_of_a_call(self) -> bool {
        matches!(
            self,
            Self::TracedPayload | Self::CallableParameter | Self::HitAttributes
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Use {
    role: Role,
    /// The shader that a call chooses, if that is a constant.
    receiver: Option<u64>,
    ty: TypeId,
}

fn use_of(module: &Module, role: Role, receiver: Option<u64>, ty: TypeId) -> Option<Use> {
    let ty = module.without_arrays(module[ty].pointee().unwrap_or(ty));
    let name = module.struct_name(ty);
    let is_built_in = name.starts_with(b"dx.types.") || name.starts_with(b"class.matrix.");
    (module[ty].name().is_some() && !is_built_in).then_some(Use { role, receiver, ty })
}

fn of_function_type(module: &Module, id: GlobalId, role: impl Fn(usize) -> Role) -> Vec<Use> {
    let ty = &module[module[id].value_type];
    let types = ty.parameters().iter().copied().chain(ty.result());
    let uses = types.enumerate();
    uses.filter_map(|(position, ty)| use_of(module, role(position), None, ty))
        .collect()
}

/// The structs that an entry point or an export is given.
pub(super) fn of_signature(module: &Module, function: GlobalId, stage: ShaderKind) -> Vec<Use> {
    let is_hit = matches!(stage, ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT);
    of_function_type(module, function, |position| match position {
        0 if is_hit || stage == ShaderKind::MISS => Role::OwnPayload,
        1 if is_hit => Role::OwnAttributes,
        _ => Role::Parameter(position),
    })
}

pub(super) fn of_import(module: &Module, import: GlobalId) -> Vec<Use> {
    let name = BuildHasherDefault::<rustc_hash::FxHasher>::new().hash_one(module.name(import));
    of_function_type(module, import, |position| Role::Argument(name, position))
}

/// The structs that a function's operations pass or fetch.
pub(super) fn of_calls(program: &Program, function: GlobalId) -> Vec<Use> {
    let module = program.module();
    let Some(body) = module[function].body() else {
        return Vec::new();
    };
    let passed = |role, receiver: Option<Operand>, operand: Operand| {
        let ty = module.type_of(operand.value(), body);
        use_of(module, role, receiver.and_then(Operand::integer), ty)
    };
    let of_call = |call: Call<'_>| match call {
        Call::TraceRay(it) => passed(
            Role::TracedPayload,
            Some(it.miss_shader_index()),
            it.payload(),
        ),
        Call::HitObjectTraceRay(it) => passed(
            Role::TracedPayload,
            Some(it.miss_shader_index()),
            it.payload(),
        ),
        Call::HitObjectInvoke(it) => passed(Role::TracedPayload, None, it.payload()),
        Call::CallShader(it) => passed(
            Role::CallableParameter,
            Some(it.shader_index()),
            it.parameter(),
        ),
        Call::ReportHit(it) => passed(Role::HitAttributes, Some(it.hit_kind()), it.attributes()),
        Call::HitObjectFromRayQueryWithAttrs(it) => {
            passed(Role::HitAttributes, Some(it.hit_kind()), it.attributes())
        }
        Call::HitObjectAttributes(it) => passed(Role::HitAttributes, None, it.attributes()),
        Call::DispatchMesh(it) => passed(Role::MeshPayload, None, it.payload()),
        Call::GetMeshPayload(it) => use_of(module, Role::MeshPayload, None, it.ty),
        Call::GetNodeRecordPtr(it) => use_of(
            module,
            port(program, body, it.record().value()),
            None,
            it.ty,
        ),
        _ => None,
    };
    let calls = body.instructions.iter().filter_map(|it| program.call(it));
    let mut seen = FxHashSet::default();
    calls
        .filter_map(of_call)
        .filter(|&it| seen.insert(it))
        .collect()
}

/// Which of a node's inputs and outputs a record's handle is of.
fn port(program: &Program, body: &Body, mut handle: Value) -> Role {
    for _ in 0..PORT_STEPS {
        handle = match body.instruction(handle).and_then(|it| program.call(it)) {
            Some(Call::AnnotateNodeRecordHandle(it)) => it.record().value(),
            Some(Call::AllocateNodeOutputRecords(it)) => it.output().value(),
            Some(Call::AnnotateNodeHandle(it)) => it.node().value(),
            Some(Call::IndexNodeHandle(it)) => it.node().value(),
            Some(Call::CreateNodeInputRecordHandle(_)) => return Role::InputRecord,
            Some(Call::CreateNodeOutputHandle(it)) => {
                return Role::OutputRecord(it.metadata_index().as_u32());
            }
            _ => break,
        };
    }
    Role::OutputRecord(None)
}

pub(super) struct Comparison<'a> {
    structs: [Structs<'a>; 2],
    /// Those with access qualifiers, by name.
    payloads: [FxHashMap<&'a str, &'a Payload>; 2],
    layouts: Layouts,
    /// Each pair of structs is reported once, however many functions pass it.
    compared: FxHashSet<[TypeId; 2]>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        subjects: [Subject<'a>; 2],
        programs: [&'a Program; 2],
        options: &Options,
    ) -> Result<Self, Failure> {
        let structs = each_side(|side| {
            let described = subjects[side].shader.map(|shader| shader.described());
            Structs::new(programs[side], described.unwrap_or(Ok(programs[side]))?)
        })?;
        let payloads = subjects.map(|subject| {
            let payloads = subject.reflection.payloads.iter();
            payloads.map(|payload| (&*payload.name, payload)).collect()
        });
        Ok(Self {
            structs,
            payloads,
            layouts: Layouts::new(options),
            compared: FxHashSet::default(),
        })
    }

    /// Compares what one function passes on each side. `owner` starts a subject that is its alone.
    pub fn compare(
        &mut self,
        owner: &str,
        uses: [&[Use]; 2],
        diff: &mut Diff,
    ) -> Result<(), Failure> {
        let [old, new] = [0, 1].map(|side| {
            let named = |it: &Use| (*it, self.structs[side].name(it.ty));
            uses[side].iter().map(named).collect::<Vec<_>>()
        });
        let pairs = Pairs::of([&old, &new])
            .by(|(it, name)| Some((it.role, it.receiver, *name)))
            .by(|(it, _)| Some((it.role, it.receiver?)))
            .by(|(it, name)| Some((it.role, *name)))
            .by(|(it, _)| Some(it.role))
            .finish();
        let mut paired = FxHashSet::default();
        for pair in &pairs {
            if let [Some((old, _)), Some((new, _))] = *pair {
                paired.extend([(0, old.role, old.ty), (1, new.role, new.ty)]);
                self.compare_types(new.role, [old.ty, new.ty], diff)?;
            }
        }
        for pair in pairs {
            let ([Some((only, name)), None] | [None, Some((only, name))]) = pair else {
                continue;
            };
            let side = usize::from(pair[1].is_some());
            if only.role.is_of_a_call() && !paired.contains(&(side, only.role, only.ty)) {
                let (noun, name) = (only.role.noun(), String::from_utf8_lossy(name));
                let size = format!("{} bytes", self.structs[side].size(only.ty));
                let present = pair.map(|it| it.map(|_| size.clone()));
                diff.compare(
                    Verdict::Interface,
                    &format!("{owner}call with {noun} {name}"),
                    present,
                );
            }
        }
        Ok(())
    }

    fn compare_types(
        &mut self,
        role: Role,
        types: [TypeId; 2],
        diff: &mut Diff,
    ) -> Result<(), Failure> {
        if !self.compared.insert(types) {
            return Ok(());
        }
        let names =
            [0, 1].map(|side| String::from_utf8_lossy(self.structs[side].name(types[side])));
        let subject = format!("{} {}", role.noun(), names[1]);
        let sizes = [0, 1].map(|side| Some(self.structs[side].size(types[side]).to_string()));
        diff.property(Verdict::Interface, &subject, "size", sizes);

        let named = each_side(|side| self.structs[side].named_fields(types[side]))?;
        let [old, new] = match named {
            [Some(old), Some(new)] => [old, new],
            _ => {
                let fields = each_side(|side| self.structs[side].numbered_fields(types[side]))?;
                if fields[1].len() > 1 || fields[1].iter().any(|field| field.fields.is_some()) {
                    let noun = role.noun();
                    diff.not_compared(format!("{noun} fields of one type that trade places, since their names are not kept"));
                }
                fields
            }
        };
        self.layouts.compare(&subject, [&old, &new], false, diff);

        if names[0] != names[1] {
            let payloads = [0, 1].map(|side| self.payloads[side].get(&*names[side]).copied());
            pipeline::compare_payloads(&subject, payloads, diff);
        }
        Ok(())
    }

    pub fn finish(self, diff: &mut Diff) {
        self.layouts.finish(diff);
    }
}
