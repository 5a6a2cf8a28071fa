//! The forms that Rust values take in metadata.

use super::{Codec, Label, Operand, UnknownTag};
use crate::metadata::*;
use dxil_base::{Result, bail};
use dxil_bitcode::ir::{GlobalId, MetadataId, Text, TypeId, Value};
use dxil_container::{Version, kinds::*};
use std::fmt::Display;

/// A value with a usual form.
pub(crate) trait Field: PartialEq + Sized {
    /// Whether a list of these prints on one line.
    const SCALAR: bool = false;

    /// The value of a field that is absent, or not yet decoded.
    fn blank() -> Self;

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()>;
}

/// A value that is usually a node, and whose fields can also stand within another node.
pub(crate) trait Record {
    fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()>;
}

/// A value that is an integer constant.
pub(crate) trait Integer: Copy + PartialEq + Default + Display {
    /// The width that DXC usually gives it.
    const BITS: u32;

    /// Drops the bits that do not fit, as DXC does.
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

impl<T: Integer> Field for T {
    const SCALAR: bool = true;

    #[inline]
    fn blank() -> Self {
        Self::default()
    }

    #[inline]
    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.integer(self, T::BITS)
    }
}

macro_rules! integers {
    ($($type:ty: $bits:expr, |$number:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Integer for $type {
            const BITS: u32 = $bits;

            #[inline]
            fn from_bits($number: u64) -> Self {
                $from
            }

            #[inline]
            fn to_bits(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
    ($($newtype:ident),* $(,)?) => {
        integers! {$(
            $newtype: 8 * size_of::<$newtype>() as u32, |bits| Self(bits as _), |value| value.0 as _;
        )*}
    };
}

integers! {
    bool: 1, |bits| bits != 0, |value| value.into();
    u8: 8, |bits| bits as u8, |value| value.into();
    u32: 32, |bits| bits as u32, |value| value.into();
    i8: 8, |bits| bits as i8, |value| value.cast_unsigned().into();
    i32: 32, |bits| bits as i32, |value| value.cast_unsigned().into();
    i64: 64, |bits| bits.cast_signed(), |value| value.cast_unsigned();
}

integers! {
    ComponentType, HighLevelFlags, HitGroupType, InputPrimitive, InputQualifier, IntermediateFlags,
    InterpolationMode, MatrixOrientation, MeshOutputTopology, NodeIoFlags, NodeLaunchType,
    PayloadAccess, PrimitiveTopology, RaytracingPipelineFlags, ResourceClass, ResourceKind,
    SamplerFeedbackType, SamplerKind, SemanticKind, ShaderFlags, ShaderKind, StateObjectFlags,
    SubobjectKind, TessellatorDomain, TessellatorOutputPrimitive, TessellatorPartitioning,
}

macro_rules! leaves {
    ($($type:ty = $blank:expr, |$value:ident, $codec:ident| $walk:expr;)*) => {$(
        impl Field for $type {
            const SCALAR: bool = true;

            #[inline]
            fn blank() -> Self {
                $blank
            }

            #[inline]
            fn walk(&mut self, $codec: &mut impl Codec) -> Result<()> {
                let $value = self;
                $walk
            }
        }
    )*};
}

leaves! {
    f32 = 0.0, |value, codec| codec.float(value);
    Text = Text::EMPTY, |value, codec| codec.string(value);
    Value = Value::Index(0), |value, codec| codec.value(value);
    TypeId = TypeId::new(0), |value, codec| codec.ty(value);
    GlobalId = GlobalId::new(0), |value, codec| function(value, codec);
    MetadataId = MetadataId::new(0), |value, codec| {
        let mut operand = Some(*value);
        codec.raw(&mut operand)?;
        *value = operand.unwrap_or(*value);
        Ok(())
    };
    UnknownTag = UnknownTag { tag: 0, value: None }, |value, codec| {
        value.tag.walk(codec)?;
        codec.raw(&mut value.value)
    };
    Version = Version::default(), |value, codec| {
        codec.node(|codec| value.walk_fields(codec))
    };
}

impl Record for Version {
    fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.field("major", &mut self.major)?;
        codec.field("minor", &mut self.minor)
    }
}

fn function(id: &mut GlobalId, codec: &mut impl Codec) -> Result<()> {
    let mut value = Value::Global(*id);
    codec.value(&mut value)?;
    match value {
        Value::Global(global) if codec.module()[global].function().is_some() => *id = global,
        _ => bail!("expected a function, found another value"),
    }
    Ok(())
}

/// `None` is `null`.
impl<T: Field> Field for Option<T> {
    const SCALAR: bool = T::SCALAR;

    #[inline]
    fn blank() -> Self {
        None
    }

    #[inline]
    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        nullable(self, codec, T::walk)
    }
}

/// A node of the items.
impl<T: Field> Field for Vec<T> {
    #[inline]
    fn blank() -> Self {
        Self::new()
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.node(|codec| rest(self, codec))
    }
}

/// A node of the numbers.
impl<const N: usize> Field for [u32; N] {
    fn blank() -> Self {
        [0; N]
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        open(self, codec)
    }
}

impl<const N: usize> Record for [u32; N] {
    fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()> {
        self.iter_mut().try_for_each(|number| number.walk(codec))
    }
}

/// `null`, or a value in the given form.
#[inline]
pub(crate) fn nullable<T: Field, C: Codec>(
    value: &mut Option<T>,
    codec: &mut C,
    form: impl FnOnce(&mut T, &mut C) -> Result<()>,
) -> Result<()> {
    if codec.present(value.is_some())? {
        form(value.get_or_insert_with(T::blank), codec)?;
    }
    Ok(())
}

/// An integer that DXC writes as an `i8`.
pub(crate) fn byte(value: &mut impl Integer, codec: &mut impl Codec) -> Result<()> {
    codec.integer(value, 8)
}

/// A record's fields, with no node of their own.
pub(crate) fn flat(value: &mut impl Record, codec: &mut impl Codec) -> Result<()> {
    value.walk_fields(codec)
}

/// A node of a record's fields. Like DXC, it passes over any operands after them.
pub(crate) fn open(value: &mut impl Record, codec: &mut impl Codec) -> Result<()> {
    codec.node(|codec| {
        value.walk_fields(codec)?;
        skip_rest(codec)
    })
}

/// Passes over the operands that are left.
pub(crate) fn skip_rest(codec: &mut impl Codec) -> Result<()> {
    (0..codec.source().len()).try_for_each(|_| codec.skip())
}

/// A node that holds one value, or `null`.
pub(crate) fn wrapped<T: Field>(value: &mut Option<T>, codec: &mut impl Codec) -> Result<()> {
    nullable(value, codec, |value, codec| {
        codec.node(|codec| value.walk(codec))
    })
}

/// A node that holds one constant array.
pub(crate) fn blob<T: Integer>(value: &mut Vec<T>, codec: &mut impl Codec) -> Result<()> {
    codec.node(|codec| codec.array(value))
}

/// A value for which `null` stands while it is blank.
pub(crate) fn or_null<T: Field, C: Codec>(value: &mut T, codec: &mut C) -> Result<()> {
    let has_value = C::DECODES || matches!(codec.source(), [Some(_), ..]) || *value != T::blank();
    if codec.present(has_value)? {
        value.walk(codec)?;
    }
    Ok(())
}

/// A last operand that may be missing.
pub(crate) fn last<T: Field, C: Codec>(value: &mut Option<T>, codec: &mut C) -> Result<()> {
    if C::DECODES && !codec.source().is_empty() {
        *value = Some(T::blank());
    }
    value.as_mut().map_or(Ok(()), |value| value.walk(codec))
}

/// The rest of the node's operands.
pub(crate) fn rest<T: Field>(items: &mut Vec<T>, codec: &mut impl Codec) -> Result<()> {
    rest_as(items, codec, T::walk)
}

/// The rest of the node's operands, as items in the given form, which uses at least one.
pub(crate) fn rest_as<T: Field, C: Codec>(
    items: &mut Vec<T>,
    codec: &mut C,
    mut form: impl FnMut(&mut T, &mut C) -> Result<()>,
) -> Result<()> {
    if C::DECODES {
        // No more than this before the items have proved sound.
        items.reserve_exact(codec.source().len().min(256));
    }
    for index in 0.. {
        if C::DECODES && !codec.source().is_empty() {
            items.push(T::blank());
        }
        let Some(value) = items.get_mut(index) else {
            break;
        };
        if T::SCALAR && !C::DECODES {
            form(value, codec)?;
        } else {
            codec.labelled(Label::Item(index), |codec| form(value, codec))?;
        }
    }
    Ok(())
}

/// The items in `range`, which decoding adds.
pub(crate) fn items<T: Field, C: Codec>(
    items: &mut Vec<T>,
    range: std::ops::Range<usize>,
    codec: &mut C,
    mut form: impl FnMut(&mut T, &mut C) -> Result<()>,
) -> Result<()> {
    if C::DECODES {
        items.reserve(range.len().min(256));
    }
    for index in range {
        if C::DECODES {
            items.push(T::blank());
        }
        codec.labelled(Label::Item(index), |codec| form(&mut items[index], codec))?;
    }
    Ok(())
}

/// Operands after the last that this library knows, if there are any.
pub(crate) fn extra<C: Codec>(operands: &mut Vec<Operand>, codec: &mut C) -> Result<()> {
    rest_as(operands, codec, |operand, codec| codec.raw(operand))
}
