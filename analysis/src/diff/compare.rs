//! The steps of a comparison, for each form that the two files can have.

use super::{
    Behaviour, Change, Diff, Failure, File, Options, SIDES, Subject, Verdict, behaviour, code,
    each_side, figures, interface, listing, pairing::Pairing, parts,
};
use dxil_container::{FourCc, input::ShaderFile};
use dxil_shader::{ModulePart, Shader, reflect::Reflection};

pub(super) fn files(files: [&File<'_>; 2], options: &Options) -> Result<Diff, Failure> {
    let mut diff = match files {
        [File::Shader(old), File::Shader(new)] => shaders([old, new], options)?,
        [File::Opaque(..), _] | [_, File::Opaque(..)] => bytes(files),
        _ => listings(files, options)?,
    };
    diff.changes.sort_by_key(|change| match change.verdict {
        Verdict::Interface => 0,
        Verdict::Code => 2,
        _ => 1,
    });
    if options.behaviour && diff.behaviour.is_none() {
        diff.behaviour = Some(match diff.verdict {
            Verdict::Identical | Verdict::Same => Behaviour::equivalent(),
            _ => Behaviour::unknown("a side has no DXIL code to compare"),
        });
    }
    Ok(diff)
}

/// Nothing says that a change in a file that we cannot read spares the interface.
fn bytes(files: [&File<'_>; 2]) -> Diff {
    let mut diff = Diff::default();
    if files[0].bytes() != files[1].bytes() {
        diff.push(Change::new(Verdict::Interface, "bytes", [None, None]));
    }
    let kinds = files.map(|file| match file {
        File::Opaque(kind, _) => Some(kind),
        _ => None,
    });
    for (side, kind) in SIDES.iter().zip(kinds) {
        match kind {
            Some(kind) if kinds[0] == kinds[1] => {
                diff.not_compared(format!("all but the bytes, since it is {kind}"));
            }
            Some(kind) => {
                diff.not_compared(format!(
                    "all but the bytes, since the {side} side is {kind}"
                ));
            }
            None => {}
        }
    }
    diff
}

fn shaders(files: [&ShaderFile<'_>; 2], options: &Options) -> Result<Diff, Failure> {
    let shaders = each_side(|side| files[side].input().map(Shader::new))?;
    // Of two builds that ship the same bytes, the PDBs may still give other layouts.
    let described = shaders.each_ref().map(|shader| {
        let parts = [ModulePart::Reflection, ModulePart::Debug];
        parts.map(|part| Some(shader.input().part_with_pdb(part.tag())?.data))
    });
    let is_identical = files[0].bytes() == files[1].bytes();
    if is_identical && described[0] == described[1] {
        return Ok(Diff::default());
    }
    let programs = each_side(|side| {
        let shader = &shaders[side];
        let has_code = shader.has(ModulePart::Program) || shader.has(ModulePart::Debug);
        has_code.then(|| shader.program()).transpose()
    })?;
    let reflections = each_side(|side| Reflection::without_code(&shaders[side]))?;
    let subjects = [0, 1].map(|side| Subject {
        reflection: &reflections[side],
        program: programs[side],
        shader: Some(&shaders[side]),
    });
    let parts = parts::Parts::new(files, shaders.each_ref(), &reflections);
    let mut diff = subjects_and(subjects, options, |diff| parts.compare(options, diff))?;
    parts.account_for_the_rest(&mut diff);
    interface::compare_the_rest(reflections, &mut diff);
    if is_identical && diff.verdict == Verdict::Same {
        return Ok(Diff::default());
    }
    Ok(diff)
}

fn listings(files: [&File<'_>; 2], options: &Options) -> Result<Diff, Failure> {
    let texts = each_side(|side| match files[side] {
        File::Shader(file) => listing::text_of_shader(&Shader::new(file.input()?)),
        saved => Ok(listing::text_of_file(saved.bytes())),
    })?;
    let mut diff = Diff::default();
    let are_both_saved = files.iter().all(|file| matches!(file, File::Listing(_)));
    if !are_both_saved || texts[0] != texts[1] {
        let listings = each_side(|side| listing::Listing::parse(&texts[side]))?;
        let subjects = listings.each_ref().map(|listing| Subject {
            reflection: &listing.reflection,
            program: Some(&listing.program),
            shader: None,
        });
        diff = subjects_and(subjects, options, |diff| {
            listing::compare_comments(&listings, options, diff);
        })?;
        interface::compare_the_rest(listings.map(|listing| listing.reflection), &mut diff);
    }
    diff.not_compared("root signatures and bitfields, which a listing does not show");
    Ok(diff)
}

/// Compares the interface, the code and the behaviour. `compare_tables` adds what restates the
/// module, and comes after the two so that it need not say again what they have said.
fn subjects_and(
    subjects: [Subject<'_>; 2],
    options: &Options,
    compare_tables: impl FnOnce(&mut Diff),
) -> Result<Diff, Failure> {
    let mut diff = Diff {
        verdict: Verdict::Same,
        ..Diff::default()
    };
    let mut pairing = Pairing::new(subjects);
    let programs = subjects.map(|subject| subject.program);
    let [Some(old), Some(new)] = programs else {
        interface::compare(subjects, &pairing, options, &mut diff)?;
        if programs.iter().all(Option::is_none) {
            diff.not_compared("code, which neither file holds");
        }
        let present = programs.map(|program| program.map(|_| String::new()));
        diff.compare(Verdict::Code, "code", present);
        compare_tables(&mut diff);
        return Ok(diff);
    };
    let programs = [old, new];

    if have_one_module(subjects) && pairing.resources.iter().all(|[old, new]| old == new) {
        interface::compare(subjects, &pairing, options, &mut diff)?;
    } else {
        let mut code = code::Code::new(programs, &pairing)?;
        if code.is_changed()
            && let Some(by_id) = pairing.by_id(subjects)
        {
            code = code::Code::new(programs, &by_id)?;
            pairing = by_id;
        }
        interface::compare(subjects, &pairing, options, &mut diff)?;
        code::compare(subjects, programs, &code, &pairing, options, &mut diff)?;
        if code.is_changed() {
            figures::compare(programs, &mut diff);
        }
    }
    if options.behaviour && diff.verdict > Verdict::Same {
        diff.behaviour = Some(behaviour::compare(subjects, programs, &pairing, options));
    }
    compare_tables(&mut diff);
    Ok(diff)
}

/// Whether the two DXIL parts are the same bytes, as they are after stripping.
fn have_one_module(subjects: [Subject<'_>; 2]) -> bool {
    let [old, new] = subjects.map(|subject| Some(subject.shader?.input().part(FourCc::DXIL)?.data));
    old.is_some() && old == new
}
