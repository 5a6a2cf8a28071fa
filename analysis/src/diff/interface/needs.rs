//! What only the code says of the interface: what each function that the application or a linker
//! names needs of them, itself or through the functions that it calls.

use super::{clipped, heaps, resources, structs};
use crate::diff::{
    Diff, Failure, Options, Subject, Verdict, each_side, pairing::Pairing, pairs::Pairs,
};
use dxil_base::{Result, limits::REFERENCE_STEPS};
use dxil_bitcode::ir::GlobalId;
use dxil_container::ShaderKind;
use dxil_shader::{Program, call_graph::CallGraph, derive::References, unmangled};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, rc::Rc};

/// What some functions need.
#[derive(Default)]
struct Needs<'a> {
    /// By the numbers of their pairs.
    resources: BTreeSet<usize>,
    /// The names of functions and variables that another library must define.
    imports: BTreeSet<&'a [u8]>,
    descriptors: Vec<heaps::Descriptor>,
    structs: Vec<structs::Use>,
    /// The functions whose needs are not among these.
    callees: Vec<GlobalId>,
}

impl Needs<'_> {
    fn count(&self) -> usize {
        let of_bindings = self.resources.len() + self.imports.len() + self.descriptors.len();
        of_bindings + self.structs.len() + self.callees.len()
    }
}

/// A function that is called from outside, with the patch constant function that goes with it.
struct Root<'a> {
    name: &'a [u8],
    stage: ShaderKind,
    functions: [Option<GlobalId>; 2],
}

pub(super) fn compare(
    subjects: [Subject<'_>; 2],
    programs: [&Program; 2],
    pairing: &Pairing,
    options: &Options,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let stages = subjects.map(|subject| subject.reflection.stage);
    let has_structs = matches!(
        stages[0],
        Some(ShaderKind::LIBRARY | ShaderKind::MESH | ShaderKind::AMPLIFICATION)
    );
    if stages[0] != stages[1] || !has_structs && !programs.into_iter().any(heaps::are_used) {
        return Ok(());
    }
    let is_library = stages[0] == Some(ShaderKind::LIBRARY);
    let [old, new] = each_side(|side| roots(programs[side], is_library))?;
    let pairs = Pairs::of([&old, &new])
        .by(|root| Some(root.name))
        .by(|root| Some((root.stage, is_library.then(|| unmangled(root.name)))));

    let mut finders = each_side(|side| Finder::new(programs[side], side, pairing, is_library))?;
    each_side(|side| finders[side].gather([&old, &new][side]))?;
    let mut structs = structs::Comparison::new(subjects, programs, options)?;
    for pair in pairs.finish() {
        let [Some(old), Some(new)] = pair else {
            continue;
        };
        let needs = each_side(|side| finders[side].of_root([old, new][side]))?;
        let owner = match is_library {
            true => format!(
                "{}: ",
                clipped(&String::from_utf8_lossy(unmangled(new.name)))
            ),
            false => String::new(),
        };
        let needs = needs.each_ref();
        compare_resources(&owner, needs, pairing, diff);
        compare_imports(&owner, needs, diff);
        heaps::compare(&owner, needs.map(|it| &it.descriptors[..]), pairing, diff);
        structs.compare(&owner, needs.map(|it| &it.structs[..]), diff)?;
    }
    structs.finish(diff);
    Ok(())
}

/// A local root signature must cover what its shader uses, and need cover no more.
fn compare_resources(owner: &str, needs: [&Needs; 2], pairing: &Pairing, diff: &mut Diff) {
    for number in needs[0].resources.symmetric_difference(&needs[1].resources) {
        // One that the library has gained or lost has had its line.
        if let pair @ [Some(_), Some(_)] = pairing.reflected[*number] {
            let subject = format!("{owner}use of {}", resources::name(pair));
            let present = needs.map(|it| it.resources.contains(number).then(String::new));
            diff.compare(Verdict::Interface, &subject, present);
        }
    }
}

fn compare_imports(owner: &str, needs: [&Needs; 2], diff: &mut Diff) {
    for name in needs[0].imports.symmetric_difference(&needs[1].imports) {
        let subject = format!("{owner}import {}", String::from_utf8_lossy(unmangled(name)));
        let mangled = String::from_utf8_lossy(name);
        let mangled = || mangled.trim_start_matches('\u{1}').to_owned();
        let present = needs.map(|it| it.imports.contains(name).then(mangled));
        diff.compare(Verdict::Interface, &subject, present);
    }
}

fn roots(program: &Program, is_library: bool) -> Result<Vec<Root<'_>>> {
    let module = program.module();
    let entries = program.shaders()?.map(|(stage, entry)| {
        let hull = entry.properties.hull.as_ref();
        Root {
            name: &module[entry.name],
            stage,
            functions: [
                entry.function,
                hull.and_then(|it| it.patch_constant_function),
            ],
        }
    });
    let mut roots: Vec<_> = entries.collect();
    let entries: FxHashSet<_> = roots.iter().filter_map(|root| root.functions[0]).collect();
    let is_export =
        |id: &GlobalId| is_library && !module[*id].linkage.is_local() && !entries.contains(id);
    let exports = module.bodies().map(|(id, _)| id).filter(is_export);
    roots.extend(exports.map(|id| Root {
        name: module.name(id),
        stage: ShaderKind::LIBRARY,
        functions: [Some(id), None],
    }));
    Ok(roots)
}

struct Finder<'a> {
    program: &'a Program,
    is_library: bool,
    references: References<'a>,
    /// The number of each resource's pair, by its position and by its variable.
    numbers: FxHashMap<usize, usize>,
    variables: FxHashMap<GlobalId, usize>,
    /// What each function itself needs, and for a root also what its callees need.
    found: FxHashMap<GlobalId, Rc<Needs<'a>>>,
    steps: usize,
}

impl<'a> Finder<'a> {
    fn new(program: &'a Program, side: usize, pairing: &Pairing, is_library: bool) -> Result<Self> {
        let (module, resources) = (program.module(), program.resources()?);
        let numbered = pairing.resources.iter().enumerate();
        let numbered = numbered.filter_map(|(number, pair)| Some((pair[side]?, number)));
        let variable =
            |(position, number)| Some((resources.get(position)?.global(module)?, number));
        Ok(Self {
            program,
            is_library,
            references: References::new(module),
            variables: numbered.clone().filter_map(variable).collect(),
            numbers: numbered.collect(),
            found: FxHashMap::default(),
            steps: 0,
        })
    }

    /// Callees come first, so that a chain of exports is walked once and not once for each.
    fn gather(&mut self, roots: &[Root]) -> Result<()> {
        let is_root: FxHashSet<_> = roots.iter().filter_map(|root| root.functions[0]).collect();
        for &function in CallGraph::new(self.program.module()).post_order() {
            if is_root.contains(&function) {
                let all = self.of_all(vec![function], Vec::new())?;
                self.found.insert(function, all.into());
            }
        }
        Ok(())
    }

    fn of_root(&mut self, root: &Root) -> Result<Needs<'a>> {
        let module = self.program.module();
        let given = root.functions[0].map(|it| structs::of_signature(module, it, root.stage));
        let functions = root.functions.into_iter().flatten().collect();
        self.of_all(functions, given.unwrap_or_default())
    }

    /// What some functions and their callees need, after `structs`.
    fn of_all(
        &mut self,
        mut pending: Vec<GlobalId>,
        structs: Vec<structs::Use>,
    ) -> Result<Needs<'a>> {
        let mut all = Needs {
            structs,
            ..Needs::default()
        };
        let mut seen: FxHashSet<_> = pending.iter().copied().collect();
        while let Some(function) = pending.pop() {
            let own = self.of_function(function)?;
            self.steps += own.count();
            REFERENCE_STEPS.check(self.steps)?;
            all.resources.extend(&own.resources);
            all.imports.extend(&own.imports);
            all.descriptors.extend(&own.descriptors);
            all.structs.extend(&own.structs);
            pending.extend(own.callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        all.descriptors.sort_unstable();
        all.descriptors.dedup();
        let mut distinct = FxHashSet::default();
        all.structs.retain(|&it| distinct.insert(it));
        Ok(all)
    }

    fn of_function(&mut self, function: GlobalId) -> Result<Rc<Needs<'a>>> {
        if let Some(needs) = self.found.get(&function) {
            return Ok(needs.clone());
        }
        let (program, module) = (self.program, self.program.module());
        let mut needs = Needs::default();
        let mut may_use_heap = false;
        for global in self.references.of(function, false)? {
            let name = module.name(global);
            let is_built_in = name.starts_with(b"dx.") || name.starts_with(b"llvm.");
            let has_initializer = module[global]
                .variable()
                .is_some_and(|it| it.initializer.is_some());
            if let Some(&number) = self.variables.get(&global) {
                needs.resources.extend(self.is_library.then_some(number));
            } else if module[global].body().is_some() {
                needs.callees.push(global);
            } else if is_built_in {
                may_use_heap |= heaps::is_creation(name);
            } else if self.is_library && !has_initializer {
                needs.imports.insert(name);
                needs.structs.extend(structs::of_import(module, global));
            }
        }
        if may_use_heap {
            needs.descriptors = heaps::of_function(program, function, &self.numbers);
        }
        needs.structs.extend(structs::of_calls(program, function));
        Ok(self.found.entry(function).or_insert(needs.into()).clone())
    }
}
