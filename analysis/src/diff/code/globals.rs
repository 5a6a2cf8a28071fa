//! Which function or variable of the new module stands for each of the old one.

use super::{definition::contents, is_library};
use crate::diff::{pairing::Pairing, pairs::Pairs};
use dxil_base::Result;
use dxil_bitcode::ir::{GlobalId, Module, Value};
use dxil_container::ShaderKind;
use dxil_shader::{Program, unmangled};
use rustc_hash::FxHashMap;

/// What something outside the code knows a global by. Globals with a role pair by it alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Role<'a> {
    /// The only entry point.
    Entry,
    /// A library's entry point, by its name in HLSL.
    Shader(&'a [u8]),
    /// A name that a linker, or the format, looks for.
    Linked(&'a [u8]),
    /// The variable of a resource, by the number of its pair.
    Resource(usize),
}

/// A global that is code, or that code uses.
pub(super) struct Member<'a> {
    id: GlobalId,
    name: &'a [u8],
    role: Option<Role<'a>>,
    is_function: bool,
}

/// A global on each side that has it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct GlobalPair {
    pub ids: [Option<GlobalId>; 2],
    /// Whether nothing outside the code knows its name.
    pub is_private: bool,
    /// Whether it is the variable of a resource.
    pub is_resource: bool,
}

/// Pairs private globals by name if `by_name`, and the rest of them in the order of their first use.
pub(super) fn pair(members: &[Vec<Member<'_>>; 2], by_name: bool) -> Vec<GlobalPair> {
    let pairs = Pairs::of([&members[0], &members[1]])
        .by(|it| (by_name || it.role.is_some()).then_some((it.role, it.name, it.is_function)))
        .by(|it| Some((it.role, it.is_function)));
    let pairs = pairs.finish().into_iter().map(|pair| GlobalPair {
        ids: pair.map(|it| it.map(|it| it.id)),
        is_private: pair.iter().flatten().all(|it| it.role.is_none()),
        is_resource: (pair.iter().flatten()).all(|it| matches!(it.role, Some(Role::Resource(_)))),
    });
    pairs.collect()
}

/// The definitions and the variables that they use, in an order that no private name decides.
pub(super) fn members<'a>(
    program: &'a Program,
    pairing: &Pairing,
    side: usize,
) -> Result<Vec<Member<'a>>> {
    let module = program.module();
    let roles = roles(program, pairing, side)?;
    let is_defined = |id: GlobalId| {
        module[id].body().is_some() || contents(&module[id]).iter().any(Option::is_some)
    };
    let mut roots: Vec<_> = module
        .iter_globals()
        .map(|it| it.0)
        .filter(|&id| is_defined(id))
        .collect();
    let role = |id: GlobalId| roles[id.index()];
    roots.sort_by_key(|&id| (role(id).is_none(), role(id).map(|it| (it, module.name(id)))));
    // The entry point's metadata is the first to name a patch constant function.
    let helpers = program.entry_points()?.iter().filter_map(|entry| {
        Some((
            entry.function?,
            entry.properties.hull.as_ref()?.patch_constant_function?,
        ))
    });

    let mut walk = Walk {
        module,
        helpers: helpers.collect(),
        found: Vec::new(),
        has_global: vec![false; module.globals.len()],
        has_constant: vec![false; module.constants.len()],
    };
    roots.into_iter().for_each(|root| walk.all_from(root));
    let member = |id: GlobalId| Member {
        id,
        name: module.name(id),
        role: role(id),
        is_function: module[id].function().is_some(),
    };
    let found = walk.found.into_iter().map(member);
    Ok(found
        .filter(|it| !it.is_function || is_defined(it.id))
        .collect())
}

fn roles<'a>(
    program: &'a Program,
    pairing: &Pairing,
    side: usize,
) -> Result<Vec<Option<Role<'a>>>> {
    let (module, is_library) = (program.module(), is_library(program));
    let linked = module.globals.iter().map(|global| {
        let name = &module[global.name];
        let is_built_in = name.starts_with(b"llvm.") || name.starts_with(b"dx.");
        (is_built_in || is_library && !global.linkage.is_local()).then_some(Role::Linked(name))
    });
    let mut roles: Vec<_> = linked.collect();
    for (stage, entry) in program.shaders()? {
        if let Some(function) = entry.function.filter(|_| stage != ShaderKind::LIBRARY) {
            roles[function.index()] = Some(match is_library {
                true => Role::Shader(unmangled(module.name(function))),
                false => Role::Entry,
            });
        }
    }
    let resources = program.resources()?;
    for (number, positions) in pairing.resources.iter().enumerate() {
        let resource = positions[side].and_then(|position| resources.get(position));
        if let Some(global) = resource.and_then(|resource| resource.global(module)) {
            roles[global.index()] = Some(Role::Resource(number));
        }
    }
    Ok(roles)
}

struct Walk<'a> {
    module: &'a Module,
    helpers: FxHashMap<GlobalId, GlobalId>,
    found: Vec<GlobalId>,
    has_global: Vec<bool>,
    has_constant: Vec<bool>,
}

impl Walk<'_> {
    fn all_from(&mut self, root: GlobalId) {
        let (module, mut next) = (self.module, self.found.len());
        self.meet(Value::Global(root));
        while let Some(&id) = self.found.get(next) {
            next += 1;
            let helper = self.helpers.get(&id).copied().map(Value::Global);
            let held = contents(&module[id]).into_iter().chain([helper]);
            held.flatten().for_each(|value| self.meet(value));
            for instruction in module[id].body().map_or(&[][..], |it| &it.instructions) {
                module[instruction.operands]
                    .iter()
                    .for_each(|&value| self.meet(value));
            }
        }
    }

    #[inline]
    fn meet(&mut self, value: Value) {
        match value {
            Value::Global(id) if !self.has_global[id.index()] => {
                self.has_global[id.index()] = true;
                self.found.push(id);
            }
            Value::Constant(id) if !self.has_constant[id.index()] => {
                self.has_constant[id.index()] = true;
                let module = self.module;
                module[module[id].kind.operands()]
                    .iter()
                    .for_each(|&part| self.meet(part));
            }
            _ => {}
        }
    }
}
