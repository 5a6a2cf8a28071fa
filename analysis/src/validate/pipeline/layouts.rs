//! Two stages that get one cbuffer, and lay it out differently.

use std::fmt::Write;

use dxil_base::{Result, limits::LINKED_FIELDS};
use dxil_shader::reflect::Field;
use rustc_hash::FxHashMap;

use super::Binding;
use crate::validate::text::{shorten, subject};
use crate::validate::{Place, Rule};

/// How many disagreements one message spells out.
const LISTED: usize = 3;

/// A member at any depth.
struct Member {
    /// Such as `sun.colour`.
    path: String,
    /// All that decides how its bytes are read, such as `row_major float4x4[2]`.
    ty: String,
    offset: u32,
    /// The bits that it takes, counted from the start of the cbuffer.
    bits: std::ops::Range<u64>,
    /// Whether the code may load it. A struct is judged by its members, and so never is.
    is_used: bool,
}

pub(super) fn check(earlier: &Binding, later: &Binding) {
    let Binding { stage, view } = later;
    let declared = |binding: &Binding| members(&binding.view.contents().ok()??.fields);
    let (Some(first), Some(second)) = (declared(earlier), declared(later)) else {
        return stage.file.findings.note(format!(
            "the layout of {} is not compared with that in {}, since one of them is stripped or cannot be read",
            view.label(),
            earlier.stage.file.name
        ));
    };
    // The usual case, which needs no code: one stage declares all of the other's members, or the first.
    let is_same =
        |(a, b): (&Member, &Member)| (&a.path, &a.ty, &a.bits) == (&b.path, &b.ty, &b.bits);
    if first.iter().zip(&second).all(is_same) {
        return;
    }
    let (first, second) = (
        with_use(earlier).unwrap_or(first),
        with_use(later).unwrap_or(second),
    );
    let mut clauses = disagreements(&first, &second, earlier.stage.file.name);
    if clauses.is_empty() {
        return;
    }
    if let unlisted @ 1.. = clauses.len().saturating_sub(LISTED) {
        clauses.truncate(LISTED);
        clauses.push(format!("and {unlisted} more"));
    }
    report!(
        stage.file.findings,
        Rule::PIPELINE_CBUFFER_LAYOUT,
        Place::File,
        about subject(view),
        "{} lays out {} differently: {}",
        stage.file.name,
        view.label(),
        clauses.join("; ")
    );
}

/// The members, each marked if the stage's code may load it.
fn with_use(Binding { stage, view }: &Binding) -> Option<Vec<Member>> {
    let in_code = stage
        .shader
        .resource_view(stage.shader.program().ok()?, view.position)?;
    members(&in_code.used_contents().ok()??.fields)
}

/// A clause for each of `later` that has moved, has another type, or is read from the bytes that the
/// earlier stage reads under another name. Padding may go by any name.
fn disagreements(earlier: &[Member], later: &[Member], source: &str) -> Vec<String> {
    let by_path: FxHashMap<_, _> = earlier
        .iter()
        .map(|member| (&member.path, member))
        .collect();
    let mut used: Vec<_> = earlier.iter().filter(|member| member.is_used).collect();
    used.sort_by_key(|member| member.bits.start);
    let overlapping = |member: &Member| {
        let starting_before =
            &used[..used.partition_point(|other| other.bits.start < member.bits.end)];
        starting_before
            .last()
            .filter(|other| other.bits.end > member.bits.start)
            .copied()
    };
    let clause = |member: &Member| {
        let Member {
            path, ty, offset, ..
        } = member;
        match by_path.get(path) {
            Some(other) if other.offset != *offset => Some(format!(
                "{path} is at byte {offset}, but at {} in {source}",
                other.offset
            )),
            Some(other) if other.ty != *ty => {
                Some(format!("{path} is {ty}, but {} in {source}", other.ty))
            }
            Some(_) => None,
            None => overlapping(member).filter(|_| member.is_used).map(|other| {
                format!(
                    "{path} is at byte {offset}, where {source} reads {}",
                    other.path
                )
            }),
        }
    };
    later.iter().filter_map(clause).collect()
}

fn members(fields: &[Field]) -> Option<Vec<Member>> {
    let mut members = Vec::new();
    add_members(fields, "", &mut members).ok()?;
    Some(members)
}

fn add_members(fields: &[Field], prefix: &str, members: &mut Vec<Member>) -> Result<()> {
    for field in fields {
        LINKED_FIELDS.check(members.len())?;
        let path = shorten(format!("{prefix}{}", field.name).as_bytes());
        let (skipped, width) = match &field.bits {
            Some(bits) => (bits.offset.into(), bits.width.into()),
            None => (0, u64::from(field.size) * 8),
        };
        let start = u64::from(field.offset) * 8 + skipped;
        members.push(Member {
            path: path.clone(),
            ty: type_of(field),
            offset: field.offset,
            bits: start..start + width,
            is_used: field.fields.is_none() && field.used != Some(false),
        });
        if let Some(inner) = &field.fields {
            add_members(inner, &format!("{path}."), members)?;
        }
    }
    Ok(())
}

fn type_of(field: &Field) -> String {
    let is_row_major = field.shape.as_ref().and_then(|shape| shape.row_major);
    // The name of a struct decides nothing.
    let mut ty = match (&field.fields, is_row_major) {
        (Some(_), _) => "struct".into(),
        (None, Some(true)) => format!("row_major {}", field.type_name),
        (None, _) => field.type_name.clone(),
    };
    // Writing to a string cannot fail.
    if let Some(array) = &field.array {
        for length in &array.dimensions {
            _ = write!(ty, "[{length}]");
        }
        _ = write!(ty, " of stride {}", array.stride);
    }
    if let Some(bits) = &field.bits {
        _ = write!(ty, " : {} from bit {}", bits.width, bits.offset);
    }
    ty
}
