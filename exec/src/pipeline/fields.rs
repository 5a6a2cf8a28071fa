//! A cbuffer's values by name, laid out as the shader's reflection says.

use std::collections::HashMap;

use dxil_base::{Error, Result, bail, error, text::printable};
use dxil_container::ResourceKind;
use dxil_shader::ResourceView;
use dxil_shader::reflect::{Field, Shape};

use super::buffer::Allowance;
use super::element::Element;
use super::values::Values;
use crate::resource::Encoding;

/// One entry under `Fields`, such as `lights[1].colour: [1, 0.5, 0]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldValue {
    pub path: String,
    pub line: u64,
    pub values: Vec<String>,
    /// What a template says beside it.
    pub remark: String,
}

impl FieldValue {
    pub(super) fn new<'a>(path: String, values: Values<'a>, source: &'a str) -> Self {
        let line = values.line();
        let tokens = values.into_rows(source).into_iter().flatten();
        Self {
            path,
            line,
            values: tokens.map(|token| token.0.into_owned()).collect(),
            remark: String::new(),
        }
    }
}

/// A cbuffer's bytes. A fault comes with the entry that it is in, if it is in one.
pub(crate) fn lay_out<'a>(
    cbuffer: &ResourceView<'_>,
    entries: &'a [FieldValue],
) -> Result<Vec<u8>, (Option<&'a FieldValue>, Error)> {
    let ty = cbuffer.resource.ty;
    let is_cbuffer = [ResourceKind::CBUFFER, ResourceKind::TBUFFER].contains(&ty.kind);
    let contents = cbuffer.contents().map_err(|fault| (None, fault))?;
    let contents = contents.filter(|_| is_cbuffer).ok_or_else(|| {
        (
            None,
            error!(Missing: "it is no cbuffer with reflection, so give its bytes"),
        )
    })?;
    let bytes = Allowance::new().zeros(u64::from(ty.size).next_multiple_of(16));
    let mut bytes = bytes.map_err(|fault| (None, fault))?;
    let members = Members::of(&contents.fields);
    for entry in entries {
        let stored = members.store(entry, &mut bytes);
        stored.map_err(|fault| (Some(entry), fault))?;
    }
    Ok(bytes)
}

/// The members of a struct, by name.
struct Members<'a>(HashMap<&'a str, (&'a Field, Members<'a>)>);

impl<'a> Members<'a> {
    fn of(fields: &'a [Field]) -> Self {
        let member = |field: &'a Field| {
            let members = Self::of(field.fields.as_deref().unwrap_or_default());
            (field.name.as_str(), (field, members))
        };
        Self(fields.iter().map(member).collect())
    }

    /// Writes one entry into the cbuffer's bytes.
    fn store(&self, entry: &FieldValue, bytes: &mut [u8]) -> Result<()> {
        let Target {
            field,
            offset,
            count,
        } = self.find(&entry.path)?;
        let Some(shape) = &field.shape else {
            bail!("it is a struct; name its members, as in light.colour");
        };
        let components = u64::from(shape.rows) * u64::from(shape.columns);
        let (given, wanted) = (entry.values.len() as u64, count.saturating_mul(components));
        if given != wanted {
            bail!("it takes {wanted} values, and has {given}");
        }
        let element = element_of(shape);
        let stride = field.array.as_ref().map_or(0, |array| array.stride);
        for (index, text) in (0..).zip(&entry.values) {
            let start = (index / components)
                .saturating_mul(stride.into())
                .saturating_add(offset)
                .saturating_add(component_offset(shape, index % components));
            let place = usize::try_from(start).ok();
            let place = place.and_then(|start| bytes.get_mut(start..)?.get_mut(..element.size()));
            let place = place.ok_or_else(|| error!("it lies outside the cbuffer"))?;
            let bits = bits_of(element, text, field, place);
            let bits = bits.ok_or_else(|| {
                error!(
                    "{text:?} does not fit a {}",
                    printable(shape.scalar.as_bytes())
                )
            })?;
            place.copy_from_slice(&bits.to_le_bytes()[..element.size()]);
        }
        Ok(())
    }

    fn find(&self, path: &str) -> Result<Target<'a>> {
        let (mut members, mut shift) = (self, 0u64);
        let mut steps = path.split('.').peekable();
        loop {
            let step = steps.next().unwrap_or_default();
            let mut pieces = step.split('[');
            let name = pieces.next().unwrap_or_default();
            let Some((field, inner)) = members.0.get(name) else {
                bail!("there is no field {name:?}, only {}", members.listed());
            };
            let (dimensions, stride) = match &field.array {
                Some(array) => (&array.dimensions[..], u64::from(array.stride)),
                None => (&[][..], 0),
            };
            let mut lengths = dimensions.iter().map(|&length| u64::from(length));
            let mut first = 0u64;
            for piece in pieces {
                let index = piece
                    .strip_suffix(']')
                    .and_then(|it| it.parse::<u64>().ok());
                match (index, lengths.next()) {
                    (Some(index), Some(length)) if index < length => {
                        first = first.saturating_mul(length).saturating_add(index);
                    }
                    _ => bail!("{name:?} has no such element"),
                }
            }
            let count = lengths.fold(1, u64::saturating_mul);
            shift = shift.saturating_add(first.saturating_mul(count).saturating_mul(stride));
            if steps.peek().is_none() {
                let offset = shift.saturating_add(field.offset.into());
                return Ok(Target {
                    field,
                    offset,
                    count,
                });
            }
            if count != 1 {
                bail!("{name:?} is an array; name one of its elements");
            }
            members = inner;
        }
    }

    fn listed(&self) -> String {
        let mut fields: Vec<_> = self.0.values().map(|(field, _)| field).collect();
        fields.sort_by_key(|field| (field.offset, &field.name));
        let names = fields
            .iter()
            .take(20)
            .map(|field| printable(field.name.as_bytes()));
        let more = if fields.len() > 20 { ", ..." } else { "" };
        format!("[{}{more}]", names.collect::<Vec<_>>().join(", "))
    }
}

/// What a path names: `count` elements of a field in a row, from `offset`.
struct Target<'a> {
    field: &'a Field,
    offset: u64,
    count: u64,
}

/// Values go row by row as in HLSL, however memory holds the matrix.
fn component_offset(shape: &Shape, component: u64) -> u64 {
    let columns = u64::from(shape.columns);
    let (row, column) = (component / columns, component % columns);
    let (major, minor) = match shape.row_major {
        Some(false) => (column, row),
        _ => (row, column),
    };
    major * u64::from(shape.matrix_stride.unwrap_or(0)) + minor * u64::from(shape.scalar_size)
}

/// The format of a field's components.
pub(super) fn element_of(shape: &Shape) -> Element {
    let scalar = shape.scalar.as_str();
    let encoding = match scalar {
        "bool" => return Element::Bool,
        _ if ["float", "half", "double"]
            .iter()
            .any(|it| scalar.contains(it)) =>
        {
            Encoding::Float
        }
        _ if scalar.contains("uint") || scalar.contains("packed") => Encoding::Unsigned,
        _ => Encoding::Signed,
    };
    let bits = u8::try_from(shape.scalar_size.saturating_mul(8)).unwrap_or(0);
    Element::of(encoding, bits).unwrap_or_default()
}

/// The format of all the fields, if they have but one.
pub(crate) fn common_element(layout: &[Field]) -> Option<Element> {
    let mut elements = layout
        .iter()
        .map(|field| match (&field.shape, &field.fields) {
            (Some(shape), _) => Some(element_of(shape)),
            (_, members) => common_element(members.as_deref()?),
        });
    let first = elements.next()??;
    elements.all(|it| it == Some(first)).then_some(first)
}

/// The bits for `place`, where a bitfield keeps those of its neighbours.
fn bits_of(element: Element, text: &str, field: &Field, place: &[u8]) -> Option<u64> {
    // Here a half is a number like any other, and not its bits.
    let value = match element {
        Element::Float16 => element
            .format(1)
            .encode(0, super::element::parse_double(text)?),
        _ => element.parse(text)?,
    };
    let Some(bits) = &field.bits else {
        return Some(value);
    };
    let range = libm::exp2(bits.width.into());
    let least = match element.encoding() {
        Encoding::Signed => -range / 2.0,
        _ => 0.0,
    };
    if !(least..least + range).contains(&element.number(value)) {
        return None;
    }
    let mask = u64::MAX
        .checked_shr(64u32.checked_sub(bits.width)?)?
        .checked_shl(bits.offset)?;
    Some(element.each(place).next()? & !mask | (value << bits.offset) & mask)
}

/// An entry of zeros for each field. Of a long array, or one of structs, only the first element.
pub(super) fn list(fields: &[Field], prefix: &str, entries: &mut Vec<FieldValue>) {
    for field in fields {
        let dimensions = field.array.as_ref().map_or(&[][..], |it| &it.dimensions);
        let path = format!("{prefix}{}{}", field.name, "[0]".repeat(dimensions.len()));
        if let Some(members) = &field.fields {
            list(members, &format!("{path}."), entries);
        } else if let Some(shape) = &field.shape {
            let lengths: String = dimensions.iter().map(|it| format!("[{it}]")).collect();
            let components = shape.rows.saturating_mul(shape.columns).min(1024);
            let unused = if field.used == Some(false) {
                ", unused"
            } else {
                ""
            };
            entries.push(FieldValue {
                path,
                line: 0,
                values: vec!["0".into(); components as usize],
                remark: format!("{}{lengths}{unused}", field.type_name),
            });
        }
    }
}
