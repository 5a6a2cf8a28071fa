//! The code of two modules, compared whatever their names and numbers.
//!
//! Each definition becomes rows of words in a vocabulary that both modules share. The code is the
//! same exactly when the words are. Only if they are not are the rows aligned and printed.

mod align;
mod causes;
mod changes;
mod definition;
mod facts;
mod fingerprint;
mod gist;
mod globals;
mod hlsl;
mod hunks;
mod references;
mod terms;
mod view;

pub(super) use fingerprint::fingerprint;

use super::{Change, Diff, Failure, Options, Side, Subject, Verdict, each_side, pairing::Pairing};
use causes::Causes;
use definition::Definition;
use dxil_base::Result;
use dxil_bitcode::ir::{GlobalId, Module};
use dxil_container::ShaderKind;
use dxil_shader::{Program, unmangled};
use facts::Fact;
use globals::GlobalPair;
use references::References;
use terms::{Terms, Token, Translator};

pub(super) fn compare(
    subjects: [Subject<'_>; 2],
    programs: [&Program; 2],
    code: &Code,
    pairing: &Pairing,
    options: &Options,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let modules = programs.map(Program::module);
    for pair in code.pairs.iter().filter(|pair| pair.is_private) {
        if let [Some(old), Some(new)] = pair.ids {
            let [old_name, new_name] = [name(modules[0], old), name(modules[1], new)];
            diff.rename(Verdict::Same, kind(modules[0], old), [&old_name, &new_name]);
        }
    }
    let mut hlsl_hunks = None;
    if code.is_changed() {
        if let Some(context) = options.context.filter(|_| options.hlsl) {
            match hlsl::between(subjects, context) {
                Ok(hunks) => hlsl_hunks = Some(hunks),
                Err(why) => diff.notes.push(format!("not shown as HLSL: {why}")),
            }
        }
        let causes = Causes::new(subjects, pairing, code.unused_token);
        let context = options.context.filter(|_| hlsl_hunks.is_none());
        changes::report(subjects, programs, code, causes, context, diff)?;
    }
    if let Some(hunks) = hlsl_hunks {
        let change = Change::new(Verdict::Code, "HLSL", [None, None]);
        diff.push(Change { hunks, ..change });
    }
    facts::compare([&code.facts[0], &code.facts[1]], options, diff);
    Ok(())
}

fn is_library(program: &Program) -> bool {
    matches!(program.shader_model(), Ok((ShaderKind::LIBRARY, _)))
}

fn name(module: &Module, id: GlobalId) -> String {
    String::from_utf8_lossy(unmangled(module.name(id))).into_owned()
}

fn kind(module: &Module, id: GlobalId) -> &'static str {
    match module[id].function() {
        Some(_) => "function ",
        None => "variable ",
    }
}

/// Both modules in one vocabulary, under one pairing of their globals.
pub(super) struct Code {
    pairs: Vec<GlobalPair>,
    /// By side, then by pair. One that a side lacks is empty.
    definitions: [Vec<Definition>; 2],
    facts: [Vec<Fact>; 2],
    /// The first of the tokens that stand for nothing yet.
    unused_token: Token,
}

impl Code {
    /// Translates both modules, with their globals paired by name, or else by use if that leaves
    /// no difference.
    pub fn new(programs: [&Program; 2], pairing: &Pairing) -> Result<Self, Failure> {
        let members = each_side(|side| globals::members(programs[side], pairing, side))?;
        let by_name = Self::with_globals(programs, pairing, globals::pair(&members, true))?;
        if by_name.is_changed() {
            // Names may have been swapped, or passed on from one thing to another.
            let pairs = globals::pair(&members, false);
            if pairs != by_name.pairs {
                let by_use = Self::with_globals(programs, pairing, pairs)?;
                if !by_use.is_changed() {
                    return Ok(by_use);
                }
            }
        }
        Ok(by_name)
    }

    fn with_globals(
        programs: [&Program; 2],
        pairing: &Pairing,
        pairs: Vec<GlobalPair>,
    ) -> Result<Self, Failure> {
        let mut terms = Terms::default();
        // The new side is first, so that handles are sorted into its order.
        let [new, old] =
            [1, 0].map(|side| translate(programs[side], side, &pairs, pairing, &mut terms));
        let on = |side| move |error| Failure { side, error };
        let (old, new) = (old.map_err(on(Side::Old))?, new.map_err(on(Side::New))?);
        Ok(Self {
            pairs,
            definitions: [old.0, new.0],
            facts: [old.1, new.1],
            unused_token: terms.unique(),
        })
    }

    pub fn is_changed(&self) -> bool {
        self.changed().next().is_some()
    }

    /// The pairs whose definitions differ.
    fn changed(&self) -> impl Iterator<Item = usize> {
        let [old, new] = &self.definitions;
        (0..self.pairs.len()).filter(|&pair| old[pair] != new[pair])
    }
}

fn translate<'a>(
    program: &'a Program,
    side: usize,
    pairs: &[GlobalPair],
    pairing: &Pairing,
    terms: &mut Terms<'a>,
) -> Result<(Vec<Definition>, Vec<Fact>)> {
    let module = program.module();
    let operations = program.ops();
    let references = &References::new(program, side, pairing, terms);
    let mut translator = Translator::new(program, terms)?;
    for (id, _) in module.iter_globals() {
        // An operation's name ends in its overload, which the type says without any struct's name.
        let name = module.name(id);
        let parts = name.split_inclusive(|&byte| byte == b'.');
        let length = match operations.contains(id) {
            true => parts.take(3).map(<[u8]>::len).sum(),
            false => name.len(),
        };
        let parts = [
            translator.terms.text(&name[..length]),
            translator.header(id),
        ];
        let token = translator.terms.tuple("declared", &parts);
        translator.globals.push(token);
    }
    for (index, pair) in pairs.iter().enumerate() {
        if let Some(id) = pair.ids[side] {
            translator.globals[id.index()] = translator.terms.nth("global", index);
        }
    }
    let define = |pair: &GlobalPair| match pair.ids[side] {
        Some(id) => translator.definition(id, &operations, references),
        None => Definition::default(),
    };
    let definitions = pairs.iter().map(define).collect();
    Ok((definitions, translator.facts(program)?))
}
