//! Which fields of a cbuffer or tbuffer the code may load. Where an index is computed, it errs
//! towards "may".

use super::Field;
use super::layout::{Layouts, Packing, narrow};
use crate::Program;
use crate::analyses::loads::{Load, ROW, bytes_in, columns};
use crate::handles::Usage;
use crate::metadata::StructAnnotation;
use dxil_base::Result;
use dxil_bitcode::ir::{Module, Op, TypeId};
use dxil_container::ResourceKind;
use rustc_hash::FxHashSet;

/// Sets `used` in the fields of the resource at a position, and says whether it could. It cannot
/// for a buffer that has no rows, in a high-level module, or if unknown code gets the buffer.
pub(super) fn mark(program: &Program, position: usize, fields: &mut [Field]) -> bool {
    let kind = program
        .resources_or_none()
        .get(position)
        .map(|it| it.ty.kind);
    let can_tell = matches!(kind, Some(ResourceKind::CBUFFER | ResourceKind::TBUFFER))
        && !program.is_high_level()
        && !program.handles().usage(position).contains(Usage::ESCAPES);
    if can_tell {
        let mut loads = Loads::default();
        for load in program.loads(position) {
            loads.add(program.module(), load);
        }
        let offsets = std::mem::take(&mut loads.offsets);
        loads.mark_within(fields, offsets, false);
    }
    can_tell
}

/// The members of the describing module's structs that are used in any buffer that holds them.
#[derive(Default)]
pub(super) struct UsedMembers(FxHashSet<(TypeId, usize)>);

impl UsedMembers {
    /// Where there is no code, or it cannot tell, the compiler's own marks stand.
    pub(super) fn find(
        code: Option<&Program>,
        described: &Program,
        layouts: &Layouts,
    ) -> Result<Self> {
        let mut used = Self::default();
        for view in code
            .unwrap_or(described)
            .resources_described_by(described)?
        {
            let twin = view
                .described
                .filter(|twin| Packing::of(twin) == Some(Packing::Rows));
            let Some(outer) = twin.and_then(|twin| layouts.annotation_of(twin)) else {
                continue;
            };
            let mut fields = layouts.nested_fields(outer, 0, Packing::Rows)?;
            let is_marked = code.is_some_and(|code| mark(code, view.position, &mut fields));
            used.add(outer, &fields, layouts);
            // The compiler leaves a buffer's only member unmarked, and drops an unused buffer.
            if !is_marked && outer.fields.len() == 1 && !described.is_high_level() {
                used.0.insert((outer.ty, 0));
            }
        }
        Ok(used)
    }

    fn add(&mut self, of: &StructAnnotation, mut fields: &[Field], layouts: &Layouts) {
        let members = of.fields.iter().zip(layouts.module[of.ty].members());
        for (index, (annotation, &ty)) in members.enumerate() {
            let count = annotation.bitfields.len().max(1);
            let Some(own @ [field, ..]) = fields.split_off(..count) else {
                return;
            };
            if own
                .iter()
                .any(|field| field.used.unwrap_or(annotation.used))
            {
                self.0.insert((of.ty, index));
            }
            let inner = layouts
                .annotations
                .of_struct(layouts.module.without_arrays(ty));
            if let (Some(inner), Some(members)) = (inner, &field.fields) {
                self.add(inner, members, layouts);
            }
        }
    }

    pub(super) fn contains(&self, of: TypeId, member: usize) -> bool {
        self.0.contains(&(of, member))
    }
}

/// What is loaded from one buffer.
#[derive(Default)]
struct Loads {
    /// The offsets of the loads whose place is constant.
    offsets: Vec<u32>,
    /// A bit for each byte of a row that is loaded at a computed index, so of an array or matrix.
    indexed: u16,
    /// The same for a row that is chosen among others, and so can be any field's.
    chosen: u16,
}

impl Loads {
    fn add(&mut self, module: &Module, load: &Load) {
        if let Some(place) = module.integer(load.place).map(narrow) {
            let Some(taken) = load.taken else {
                return self.offsets.push(place);
            };
            let start = place.saturating_mul(ROW);
            return self
                .offsets
                .extend(bytes_in(taken).map(|byte| start.saturating_add(byte)));
        }
        let body = module[load.function].body();
        let taken = load.taken.unwrap_or(u16::MAX);
        match body
            .and_then(|body| body.instruction(load.place))
            .map(|it| it.op)
        {
            Some(Op::Phi | Op::Select) => self.chosen |= taken,
            _ => self.indexed |= taken,
        }
    }

    fn mark_within(&self, fields: &mut [Field], mut offsets: Vec<u32>, in_array: bool) {
        offsets.sort_unstable();
        offsets.dedup();
        for field in fields {
            let from = &offsets[offsets.partition_point(|&it| it < field.offset)..];
            let inside = &from[..from.partition_point(|&it| it - field.offset < field.size)];
            let in_array = in_array || field.array.is_some();
            let mut used = false;
            if let Some(members) = &mut field.fields {
                let stride = field.array.as_ref().map_or(u32::MAX, |it| it.stride.max(1));
                let in_first = |&it: &u32| field.offset + (it - field.offset) % stride;
                self.mark_within(members, inside.iter().map(in_first).collect(), in_array);
                used = members.iter().any(|member| member.used == Some(true));
            } else if let Some(shape) = &field.shape {
                let (vectors, length) = shape.vectors();
                let start = field.offset % ROW;
                let end = start.saturating_add(length.saturating_mul(shape.scalar_size));
                let can_be_indexed = in_array || vectors > 1 || end > ROW;
                let computed = self.chosen | if can_be_indexed { self.indexed } else { 0 };
                used = !inside.is_empty() || computed & columns(start..end) != 0;
            }
            field.used = Some(used);
        }
    }
}
