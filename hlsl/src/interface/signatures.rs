//! The structs of a stage's inputs and outputs.

use super::data::Packing;
use super::{Data, Member, Unit};
use crate::names::{Scope, Symbol, camel_case, is_identifier};
use crate::types::{Scalar, Ty};
use dxil_base::{Result, text::printable};
use dxil_container::{InterpolationMode, SemanticKind};
use dxil_shader::metadata::SignatureElement;
use dxil_shader::semantics::SignaturePoint;

/// How code reaches a signature element: `holder[vertex].member[row]`.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    pub holder: Symbol,
    pub is_per_vertex: bool,
    pub member: Option<Symbol>,
    pub has_rows: bool,
    pub ty: Ty,
}

/// Some of a signature's elements as members, each with its position in the signature.
pub type Members = Vec<(usize, Member)>;

fn modifier(element: &SignatureElement, scalar: Scalar) -> &'static str {
    let is_position = element.kind == SemanticKind::POSITION;
    match element.interpolation {
        InterpolationMode::CONSTANT
            if scalar.is_float() || element.kind == SemanticKind::ARBITRARY =>
        {
            "nointerpolation "
        }
        InterpolationMode::LINEAR_CENTROID => "centroid ",
        InterpolationMode::LINEAR_NOPERSPECTIVE if !is_position => "noperspective ",
        InterpolationMode::LINEAR_NOPERSPECTIVE_CENTROID => "noperspective centroid ",
        InterpolationMode::LINEAR_SAMPLE => "sample ",
        InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE => "noperspective sample ",
        _ => "",
    }
}

impl Unit<'_> {
    /// The chosen elements, in an order in which DXC packs them as they are.
    pub(super) fn signature_members(
        &mut self,
        elements: &[SignatureElement],
        point: SignaturePoint,
        is_chosen: impl Fn(&SignatureElement) -> bool,
    ) -> Result<Members> {
        dxil_base::limits::LINKED_ROWS.check(elements.len())?;
        let (order, misplaced) = self.packer.arrange(elements, point, is_chosen);
        if let Some((element, row, column)) = misplaced {
            let place = |row, column: usize| format!("{row}.{}", &"xyzw"[column % 4..][..1]);
            let (stated, packed) = (
                place(element.start_row as usize, element.start_column as usize),
                place(row, column),
            );
            let semantic = self.semantic(element)?;
            self.differs(format!(
                "{semantic} is in register {stated}, and DXC packs it into {packed}"
            ));
        }
        let mut scope = Scope::default();
        order
            .into_iter()
            .map(|at| Ok((at, self.signature_member(&elements[at], &mut scope)?)))
            .collect()
    }

    fn semantic(&self, element: &SignatureElement) -> Result<String> {
        let name = &self.module[element.name];
        if !is_identifier(name) || name.last().is_some_and(u8::is_ascii_digit) {
            refuse!("the semantic {}", printable(name));
        }
        Ok(match element.first_index() {
            0 => printable(name).into_owned(),
            index => format!("{}{index}", printable(name)),
        })
    }

    fn signature_member(
        &mut self,
        element: &SignatureElement,
        scope: &mut Scope,
    ) -> Result<Member> {
        let semantic = self.semantic(element)?;
        let scalar = match (
            element.kind,
            Scalar::of_component(element.component_type),
            element.columns,
        ) {
            (SemanticKind::IS_FRONT_FACE | SemanticKind::CULL_PRIMITIVE, ..) => Scalar::BOOL,
            (_, Some(scalar), 1..=4) => scalar,
            _ => refuse!(
                "{semantic}, which is {} of {}",
                element.columns,
                element.component_type
            ),
        };
        if !element
            .indices
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
        {
            self.differs(format!(
                "the rows of {semantic} have the indices {:?}, and an array's follow one another",
                element.indices
            ));
        }
        let mut data = self.normalized(
            Ty::vector(scalar, element.columns.into()),
            element.component_type,
        );
        if element.rows > 1 {
            data = data.array(element.rows, Packing::Tight, &self.records);
        }
        let plain = semantic
            .get(3..)
            .filter(|_| element.kind != SemanticKind::ARBITRARY)
            .unwrap_or(&semantic);
        let name = self.member_name(scope, camel_case(plain).as_bytes(), false);
        Ok(Member {
            modifier: modifier(element, scalar),
            annotation: Some(self.names.add(semantic)),
            ..Member::new(name, data, 0)
        })
    }

    pub(super) fn signature_record(&mut self, name: &str, members: &Members) -> Data {
        Data::Record(self.record(
            name.as_bytes(),
            members.iter().map(|(_, member)| member.clone()).collect(),
        ))
    }

    /// Notes that `holder` has these members.
    pub(super) fn reach(
        &self,
        members: &Members,
        holder: Symbol,
        is_per_vertex: bool,
        elements: &mut Vec<Option<Element>>,
    ) {
        for (at, member) in members {
            if elements.len() <= *at {
                elements.resize(at + 1, None);
            }
            let (has_rows, ty) = (
                matches!(member.data, Data::Array { .. }),
                member.data.innermost().ty(&self.records),
            );
            elements[*at] = Some(Element {
                holder,
                is_per_vertex,
                member: Some(member.name),
                has_rows,
                ty,
            });
        }
    }
}
