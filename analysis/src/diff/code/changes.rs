//! A change for each function and variable that differs, with its gist and its hunks.

use super::{Code, causes::Causes, definition::Definition, gist, hunks, kind, name, view::View};
use crate::diff::{Change, Diff, Failure, Subject, Verdict};
use dxil_shader::Program;

/// `context` is the number of unchanged lines around a hunk. With `None` there are no hunks.
pub(super) fn report(
    subjects: [Subject<'_>; 2],
    programs: [&Program; 2],
    code: &Code,
    mut causes: Option<Causes>,
    context: Option<usize>,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let changed: Vec<_> = code.changed().collect();
    let mut views = None;
    for &index in &changed {
        let pair = code.pairs[index];
        let newest = |side: usize| Some((programs[side].module(), pair.ids[side]?));
        let Some((module, id)) = newest(1).or(newest(0)) else {
            continue;
        };
        let subject = format!("{}{}", kind(module, id), name(module, id));
        let present = pair.ids.map(|id| id.map(|_| String::new()));
        let mut change = Change::new(Verdict::Code, &subject, present);

        let whole = code.definitions.each_ref().map(|all| &all[index]);
        let mut rest: Option<[Definition; 2]> = None;
        if let (Some(causes), [Some(old), Some(new)]) = (&mut causes, pair.ids) {
            let mut set_aside = |side, id| causes.set_aside(side, programs[side], id, whole[side]);
            rest = set_aside(0, old).zip(set_aside(1, new)).map(Into::into);
            // From shader model 6.6, a library's resources are variables of another type.
            let is_retyped = pair.is_resource && causes.follow_the_model();
            if is_retyped || rest.as_ref().is_some_and(|[old, new]| old == new) {
                diff.push(change.with_detail(causes.describe()));
                continue;
            }
        }
        let definitions = rest.as_ref().map_or(whole, |rest| rest.each_ref());

        if let ([Some(old), Some(new)], Some(_)) = (pair.ids, module[id].body()) {
            let function = |side: usize, id| gist::Function {
                program: programs[side],
                id,
                definition: definitions[side],
            };
            change.detail = Some(gist::describe([function(0, old), function(1, new)]));
        }
        if let Some(context) = context {
            let view =
                |side: usize| View::new(subjects[side], programs, side, &code.pairs, &changed);
            let views = views.get_or_insert_with(|| [0, 1].map(view));
            change.hunks = hunks::between(definitions, views, pair.ids, context)?;
        }
        diff.push(change);
    }
    Ok(())
}
