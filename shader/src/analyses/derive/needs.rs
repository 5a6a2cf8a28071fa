//! What a module needs, gathered from its functions, resources and signatures.

use dxil_base::Result;
use dxil_bitcode::ir::GlobalId;
use dxil_container::{
    FeatureFlags, ResourceClass, ResourceKind, SemanticKind, ShaderKind, StateObjectFlags, Version,
};
use rustc_hash::FxHashMap;

use super::causes::{Cause, Causes};
use super::{code_flags::Scanner, function_needs::FunctionNeeds};
use crate::{
    Program,
    call_graph::CallGraph,
    metadata::{EntryPoint, Resources, ShaderFlags as Flags, SubobjectState},
    ops::OpFunctions,
    semantics::{SignatureKind, SignaturePoint},
};

/// The flags that record a compiler's options, which nothing in the code decides.
const OPTIONS: Flags = Flags(
    Flags::DISABLE_OPTIMIZATIONS.0 | Flags::ALL_RESOURCES_BOUND.0 | Flags::NATIVE_LOW_PRECISION.0,
);

/// The flags that tell what a function needs of its caller, and that a module does not state.
const LOCAL: Flags = Flags(Flags::USES_DERIVATIVES.0 | Flags::REQUIRES_GROUP.0);

/// The flags that the validator does not compare.
const UNCHECKED: Flags = Flags(
    OPTIONS.0
        | Flags::DISABLE_MATH_REFACTORING.0
        | Flags::FORCE_EARLY_DEPTH_STENCIL.0
        | Flags::LEVEL9_COMPARISON_FILTERING.0
        | Flags::ROVS.0
        | Flags::RESERVED.0
        | u64::MAX << 41,
);

/// The most UAVs that every device can bind.
const FEW_UAVS: u64 = 8;

/// What a module needs, worked out from its code, resources and signatures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Needs {
    /// The flags that the module should state.
    pub flags: Flags,
    stated: Flags,
    validator: Version,
    causes: Causes,
    /// By global.
    functions: Vec<Option<FunctionNeeds>>,
    /// By UAV, whether the code uses a 64-bit atomic on it.
    pub(super) atomic64_uavs: Vec<bool>,
}

impl Needs {
    /// Reads all of a program's function bodies.
    pub fn of(program: &Program) -> Result<Self> {
        Self::using(program, &program.ops(), &CallGraph::new(program.module()))
    }

    /// As [`of`](Self::of), for a caller that has the module's operations and calls at hand.
    pub fn using(program: &Program, ops: &OpFunctions, calls: &CallGraph) -> Result<Self> {
        let (module, resources) = (program.module(), program.resources()?);
        let (stage, shader_model) = program.shader_model()?;
        let (stated, validator) = (program.flags()?, program.validator_version()?);
        let shaders = program.shaders()?;
        let entries: FxHashMap<_, _> = shaders
            .filter_map(|shader| Some((shader.1.function?, shader)))
            .collect();

        let mut causes = Causes::NONE;
        let mut everywhere = stated & OPTIONS;
        if !validator.at_least(1, 8) {
            raise_as_before_1_8(program, validator, &mut everywhere, &mut causes)?;
        }
        let mut suppressed = unknown_to(validator);
        // Stated flags are the only record of the option `-res-may-alias`.
        let may_alias = !stated.is_empty() && !stated.contains(Flags::RESOURCES_MAY_NOT_ALIAS);
        if may_alias
            || !program
                .dxil_version()?
                .is_some_and(|dxil| dxil.at_least(1, 7))
        {
            suppressed |= Flags::RESOURCES_MAY_NOT_ALIAS;
        }

        let mut scanner = Scanner::new(
            program,
            ops,
            resources,
            validator,
            stage == ShaderKind::LIBRARY,
            causes,
        );
        let mut functions = vec![None; module.globals.len()];
        for (id, body) in module.bodies() {
            let mut needs = scanner.scan(id, body);
            needs.flags |= everywhere;
            if let Some(&(kind, entry)) = entries.get(&id) {
                raise_for_signatures(
                    id,
                    kind,
                    entry,
                    validator,
                    &mut needs.flags,
                    &mut scanner.causes,
                );
                if has_mesh_derivatives(stage, needs.flags) {
                    needs.flags |= Flags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS;
                }
            }
            needs.flags = needs.flags.without(suppressed);
            functions[id.index()] = Some(needs);
        }
        if validator.at_least(1, 8) {
            inherit_from_callees(&mut functions, calls);
        }

        let mut flags = Flags::EMPTY;
        for (index, needs) in functions.iter_mut().enumerate() {
            let Some(needs) = needs else { continue };
            let entry = entries.get(&GlobalId::new(index)).copied();
            if has_mesh_derivatives(entry.map_or(stage, |entry| entry.0), needs.flags) {
                needs.flags |= Flags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS;
            }
            needs.finish(entry, validator);
            flags |= needs.flags.without(LOCAL);
        }
        let Scanner {
            mut causes,
            atomic64_uavs,
            ..
        } = scanner;
        raise_for_resources(
            resources,
            (stage, shader_model),
            validator,
            &mut flags,
            &mut causes,
        );
        Ok(Self {
            flags,
            stated,
            validator,
            causes,
            functions,
            atomic64_uavs,
        })
    }

    /// What a function that has a body needs.
    pub fn function(&self, function: GlobalId) -> Option<&FunctionNeeds> {
        self.functions.get(function.index())?.as_ref()
    }

    /// The flags that the module states but does not need, or needs but does not state, among
    /// those that the validator compares.
    pub fn wrong_flags(&self) -> Flags {
        let mut unchecked = UNCHECKED;
        if counts_subobjects(self.validator) {
            // Subobjects may have raised it, and have since left the metadata.
            unchecked |= self.stated & Flags::RAYTRACING_TIER_1_1;
        }
        Flags(self.stated.0 ^ self.flags.0).without(unchecked)
    }

    /// Why the module needs one flag, if it does and the flag is not a compiler's option.
    pub fn cause(&self, flag: Flags) -> Option<Cause> {
        let noted = match flag {
            Flags::DERIVATIVES_IN_MESH_AND_AMP_SHADERS => Flags::USES_DERIVATIVES,
            _ => flag,
        };
        self.causes.get(noted).filter(|_| self.flags.contains(flag))
    }

    /// Why the module needs one feature, if it does.
    pub fn feature_cause(&self, feature: FeatureFlags) -> Option<Cause> {
        self.cause(Flags::for_feature(feature)?)
    }
}

/// Whether this validator has subobjects raise the flag of ray tracing 1.1, on every function.
pub(super) fn counts_subobjects(validator: Version) -> bool {
    validator.at_least(1, 5) && !validator.at_least(1, 8)
}

fn has_mesh_derivatives(stage: ShaderKind, flags: Flags) -> bool {
    matches!(stage, ShaderKind::MESH | ShaderKind::AMPLIFICATION)
        && flags.contains(Flags::USES_DERIVATIVES)
}

/// The flags that a validator never raises.
fn unknown_to(validator: Version) -> Flags {
    let since = [
        (6, Flags::BARYCENTRICS),
        (8, LOCAL),
        (9, Flags::SAMPLER_FEEDBACK),
    ];
    let unknown = since
        .into_iter()
        .filter(|&(minor, _)| !validator.at_least(1, minor));
    unknown.fold(Flags::EMPTY, |flags, row| flags | row.1)
}

/// Raises what older validators gave to every function if the module so much as declared it.
fn raise_as_before_1_8(
    program: &Program,
    validator: Version,
    flags: &mut Flags,
    causes: &mut Causes,
) -> Result<()> {
    for (index, uav) in program.resources()?.uavs.iter().enumerate() {
        let mut raised = Flags::RESOURCES_MAY_NOT_ALIAS;
        raised.set(
            Flags::WRITEABLE_MSAA_TEXTURES,
            uav.ty.kind.is_multisampled(),
        );
        causes.raise(flags, raised, Cause::Resource(ResourceClass::UAV, index));
    }
    for (index, subobject) in program.subobjects()?.iter().enumerate() {
        let is_tier_1_1 = match subobject.state {
            SubobjectState::StateObjectConfig { flags } => {
                flags.contains(StateObjectFlags::ALLOW_STATE_OBJECT_ADDITIONS)
            }
            ref state => matches!(state, SubobjectState::PipelineConfig1 { .. }),
        };
        if is_tier_1_1 && counts_subobjects(validator) {
            causes.raise(flags, Flags::RAYTRACING_TIER_1_1, Cause::Subobject(index));
        }
    }
    Ok(())
}

fn raise_for_signatures(
    function: GlobalId,
    stage: ShaderKind,
    entry: &EntryPoint,
    validator: Version,
    flags: &mut Flags,
    causes: &mut Causes,
) {
    let tessellates = matches!(stage, ShaderKind::HULL | ShaderKind::DOMAIN);
    let signatures = [
        (
            SignatureKind::Input,
            &entry.signatures.inputs,
            stage == ShaderKind::GEOMETRY || tessellates && validator.at_least(1, 4),
        ),
        (
            SignatureKind::Output,
            &entry.signatures.outputs,
            stage == ShaderKind::VERTEX || tessellates,
        ),
    ];
    for (signature, elements, array_index_is_optional) in signatures {
        let point = SignaturePoint::of(stage, signature);
        for (index, element) in elements.iter().enumerate() {
            let raised = match point.effective_kind(element.kind) {
                SemanticKind::VIEWPORT_ARRAY_INDEX | SemanticKind::RENDER_TARGET_ARRAY_INDEX
                    if array_index_is_optional =>
                {
                    Flags::VIEWPORT_AND_RT_ARRAY_INDEX
                }
                SemanticKind::SHADING_RATE => Flags::SHADING_RATE,
                SemanticKind::BARYCENTRICS => Flags::BARYCENTRICS,
                SemanticKind::STENCIL_REF => Flags::STENCIL_REF,
                _ => continue,
            };
            causes.raise(flags, raised, Cause::Element(function, signature, index));
        }
    }
}

fn inherit_from_callees(functions: &mut [Option<FunctionNeeds>], calls: &CallGraph) {
    for &caller in calls.post_order() {
        for &callee in calls.callees(caller) {
            if let (Some(inner), Some(outer)) =
                (functions[callee.index()], &mut functions[caller.index()])
            {
                outer.flags |= inner.flags;
                outer.require(inner.shader_model, inner.stages.0);
            }
        }
    }
}

fn raise_for_resources(
    resources: &Resources,
    (stage, shader_model): (ShaderKind, Version),
    validator: Version,
    flags: &mut Flags,
    causes: &mut Causes,
) {
    let uavs_are_optional = match stage {
        ShaderKind::VERTEX | ShaderKind::HULL | ShaderKind::DOMAIN | ShaderKind::GEOMETRY => true,
        ShaderKind::PIXEL | ShaderKind::COMPUTE => false,
        _ => !validator.at_least(1, 8),
    };
    let mut registers = 0;
    for (index, uav) in resources.uavs.iter().enumerate() {
        registers += u64::from(uav.binding.size);
        let count = if validator.at_least(1, 6) {
            registers
        } else {
            index as u64 + 1
        };
        let mut raised = Flags::EMPTY;
        raised.set(Flags::ROVS, uav.ty.rasterizer_ordered);
        raised.set(Flags::UAVS_64, count > FEW_UAVS);
        raised.set(
            Flags::UAVS_AT_EVERY_STAGE,
            uavs_are_optional && registers > 0,
        );
        causes.raise(flags, raised, Cause::Resource(ResourceClass::UAV, index));
    }

    let mut raw = Flags::RAW_AND_STRUCTURED_BUFFERS;
    raw.set(
        Flags::RAW_AND_STRUCTURED_BUFFERS_4X,
        stage == ShaderKind::COMPUTE && shader_model.major == 4,
    );
    for class in [ResourceClass::SRV, ResourceClass::UAV] {
        let mut kinds = resources
            .of_class(class)
            .iter()
            .map(|resource| resource.ty.kind);
        if let Some(index) = kinds.position(|kind| {
            matches!(
                kind,
                ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER
            )
        }) {
            causes.raise(flags, raw, Cause::Resource(class, index));
        }
    }
}
