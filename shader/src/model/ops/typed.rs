//! Typed operands: what turns the table of classes into a view for each, and the accessors that
//! work across classes.

use super::{Class, OpCall, Operand, Operands, Parameter, class::Span};

/// Declares the classes, [`Call`](super::Call), and the views in [`calls`](super::calls).
macro_rules! classes {
    ($(
        $class:ident $view:ident = $memory:ident $name:ident($(
            $accessor:ident $(($single:ident))? $([$($member:ident)*])?:
            $ty:ident $(.$rule:ident($($value:expr)?))?
        ),*) -> $result:ident;
    )*) => {
        $(pub(super) static $class: Class = {
            const GROUPS: &[Group] = &[$(Group {
                parameter: Parameter::new(stringify!($accessor), OpType::$ty)$(.$rule($($value)?))?,
                names: &[$(stringify!($single))? $($(stringify!($member)),*)?],
            }),*];
            const PARAMETERS: &[Parameter] = &Group::flatten::<{ Group::count(GROUPS) }>(GROUPS);
            Class {
                name: stringify!($name),
                memory: Memory::$memory,
                parameters: PARAMETERS,
                result: OpType::$result,
                id: ClassId::$view,
                shared: super::typed::shared_spans(PARAMETERS),
            }
        };)*

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum ClassId {
            $($view,)*
        }

        /// A call to an operation, by its class, with the right number of arguments.
        ///
        /// Operations that share a class, such as `Sin` and `Cos`, differ in
        /// [`opcode`](OpCall::opcode). It dereferences to the [`OpCall`].
        #[derive(Clone, Copy)]
        #[non_exhaustive]
        pub enum Call<'a> {
            $(
                #[doc = concat!("`dx.op.", stringify!($name), "`.")]
                $view(calls::$view<'a>),
            )*
        }

        impl<'a> Call<'a> {
            /// `call` must have an argument for each parameter of the class.
            #[inline]
            pub(super) fn new(class: ClassId, call: OpCall<'a>) -> Self {
                match class {
                    $(ClassId::$view => Self::$view(calls::$view(call)),)*
                }
            }
        }

        impl<'a> std::ops::Deref for Call<'a> {
            type Target = OpCall<'a>;

            #[inline]
            fn deref(&self) -> &OpCall<'a> {
                match self {
                    $(Self::$view(calls::$view(call)))|* => call,
                }
            }
        }

        /// The view of each class of operation, as [`Call`] holds it. Each has an accessor for every
        /// operand or group of operands, and dereferences to the [`OpCall`].
        pub mod calls {
            use super::*;

            $(
                #[doc = concat!("A call to `dx.op.", stringify!($name), "`.")]
                #[derive(Clone, Copy, Debug)]
                pub struct $view<'a>(pub(super) OpCall<'a>);

                impl<'a> std::ops::Deref for $view<'a> {
                    type Target = OpCall<'a>;

                    #[inline]
                    fn deref(&self) -> &OpCall<'a> {
                        &self.0
                    }
                }

                #[allow(clippy::extra_unused_lifetimes)]
                impl<'a> $view<'a> {
                    $(classes!(@accessor $class $accessor $(($single))? $([$($member)*])?);)*
                }
            )*
        }
    };
    (@accessor $class:ident $accessor:ident) => {
        classes!(@accessor $class $accessor ($accessor));
    };
    (@accessor $class:ident $accessor:ident ($name:ident)) => {
        #[doc = concat!("The operand `", stringify!($name), "`.")]
        #[inline]
        pub fn $accessor(&self) -> Operand<'a> {
            let span = const { Span::of(stringify!($accessor), $class.parameters) };
            self.0.checked_operand(&$class, span)
        }
    };
    (@accessor $class:ident $accessor:ident [$first:ident $($rest:ident)*]) => {
        #[doc = concat!("The operands `", stringify!($first), $("`, `", stringify!($rest),)* "`.")]
        #[inline]
        pub fn $accessor(&self) -> Operands<'a> {
            let span = const { Span::of(stringify!($accessor), $class.parameters) };
            self.0.operands_in($class.parameters, span)
        }
    };
}
pub(super) use classes;

impl std::fmt::Debug for super::Call<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{:?}", self.opcode, self.operands())
    }
}

/// Gives [`OpCall`] the accessors that mean the same in every class that has them.
macro_rules! shared_accessors {
    (
        one { $($(#[$single_doc:meta])* $single:ident)* }
        many { $($(#[$group_doc:meta])* $group:ident)* }
    ) => {
        #[allow(non_camel_case_types)]
        enum Shared {
            $($single,)*
            $($group,)*
        }

        const SHARED: &[&str] = &[$(stringify!($single),)* $(stringify!($group),)*];

        /// The operands that many classes have. Each is `None`, or empty, in the others.
        impl<'a> OpCall<'a> {
            $(
                $(#[$single_doc])*
                #[inline]
                pub fn $single(&self) -> Option<Operand<'a>> {
                    self.shared(Shared::$single).get(0)
                }
            )*

            $(
                $(#[$group_doc])*
                #[inline]
                pub fn $group(&self) -> Operands<'a> {
                    self.shared(Shared::$group)
                }
            )*
        }
    };
}

shared_accessors! {
    one {
        /// The resource that is accessed, asked about or annotated.
        handle
        /// The sampler.
        sampler
        /// A buffer's element or byte, a new handle's register, or a sample or temporary register.
        index
        /// The byte within a structured buffer's element.
        element_offset
        /// The components that are loaded or stored.
        mask
        /// The alignment of an access, in bytes.
        alignment
        /// The one value that is stored or worked on.
        value
        /// The mip level to sample.
        lod
        /// What is added to the mip level.
        bias
        /// The lowest mip level.
        clamp
        /// What a sample, a gather or an atomic exchange compares with.
        compare_value
        /// What an atomic operation brings.
        new_value
        /// The channel to gather.
        channel
        /// The signature element.
        element_id
        /// The row of a signature element, a cbuffer or a matrix.
        row
        /// The column of a signature element or a matrix.
        column
        /// The vertex or control point of a signature element.
        vertex
        /// The primitive of a mesh shader's output.
        primitive
        /// The component of a vector that the system supplies.
        component
        /// Whether a new handle's index may differ between lanes.
        non_uniform
        /// A barrier's [`BarrierSemantics`](super::BarrierSemantics).
        semantics
    }
    many {
        /// The place in a texture, or of an atomic operation.
        coordinates
        /// The texels, or sixteenths of a pixel, that are added to the place.
        offsets
        /// The four components that are stored or packed.
        values
        /// The gradient across.
        ddx
        /// The gradient down.
        ddy
    }
}

/// Where a class has each of the shared operands.
pub(super) type SharedSpans = [Span; SHARED.len()];

pub(super) const fn shared_spans(parameters: &[Parameter]) -> SharedSpans {
    let mut spans = [Span::EMPTY; SHARED.len()];
    let mut index = 0;
    while index < SHARED.len() && !parameters.is_empty() {
        spans[index] = Span::of(SHARED[index], parameters);
        index += 1;
    }
    spans
}

impl<'a> OpCall<'a> {
    /// The call by its class, unless the operation is unknown or takes more or fewer arguments.
    #[inline]
    pub fn typed(&self) -> Option<super::Call<'a>> {
        let class = self.operation()?.class;
        let is_complete = self.arguments.len() == class.parameters.len() + 1;
        is_complete.then(|| super::Call::new(class.id, *self))
    }

    /// The arguments after the opcode, as far as the operation has parameters for them.
    #[inline]
    pub fn operands(&self) -> Operands<'a> {
        let parameters = self.operation().map_or(&[][..], |it| it.class.parameters);
        self.operands_in(parameters, Span::whole(parameters))
    }

    #[inline]
    fn shared(&self, which: Shared) -> Operands<'a> {
        match self.operation().map(|operation| operation.class) {
            Some(class) => self.operands_in(class.parameters, class.shared[which as usize]),
            None => self.operands_in(&[], Span::EMPTY),
        }
    }

    /// The operands in a span, as far as the call has them.
    #[inline]
    pub(super) fn operands_in(&self, parameters: &'static [Parameter], span: Span) -> Operands<'a> {
        let position = span.indices().start + 1;
        let parameters = &parameters[span.indices()];
        let values = self.arguments.get(position..).unwrap_or_default();
        let count = parameters.len().min(values.len());
        Operands {
            module: self.module,
            parameters: &parameters[..count],
            values: &values[..count],
            position,
        }
    }

    #[inline]
    pub(super) fn checked_operand(&self, class: &'static Class, span: Span) -> Operand<'a> {
        let operand = self.operands_in(class.parameters, span).get(0);
        operand.expect("a view is made only of a call that has all its arguments")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Program;
    use crate::ops::{Call, Opcode, Operation};
    use dxil_bitcode::Module;

    const LISTING: &[u8] = b"
%dx.types.Handle = type { i8* }
declare float @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare float @dx.op.short(i32, %dx.types.Handle, i32, i32)
define void @main(i32 %x) {
  %1 = call float @dx.op.textureLoad.f32(i32 66, %dx.types.Handle undef, i32 3, i32 10, i32 11, i32 undef, i32 -1, i32 %x, i32 undef)
  %2 = call float @dx.op.short(i32 66, %dx.types.Handle undef, i32 3, i32 10)
  ret void
}";

    fn with_instruction(index: usize, check: impl FnOnce(OpCall<'_>, Option<Call<'_>>)) {
        let program = Program::new(Module::parse_text(LISTING).unwrap());
        let instruction = &program.module().bodies().next().unwrap().1.instructions[index];
        check(
            program.op_call(instruction).unwrap(),
            program.call(instruction),
        );
    }

    #[test]
    fn a_view_names_operands_and_groups() {
        with_instruction(0, |untyped, call| {
            let Some(Call::TextureLoad(load)) = call else {
                panic!("{call:?}");
            };
            assert_eq!(load.opcode, Opcode::TEXTURE_LOAD);
            assert_eq!(load.mip_level_or_sample().integer(), Some(3));
            assert!(
                load.coordinates()
                    .map(Operand::as_u32)
                    .eq([Some(10), Some(11), None])
            );
            assert!(load.offsets().map(Operand::position).eq([6, 7, 8]));
            assert!(
                load.offsets()
                    .map(Operand::is_constant)
                    .eq([true, false, true])
            );
            assert_eq!(load.handle().parameter().name, "srv");
            assert_eq!(untyped.offsets().values(), load.offsets().values());
            assert!(untyped.sampler().is_none() && untyped.ddx().is_empty());
        });
    }

    #[test]
    fn a_call_that_lacks_arguments_has_no_view() {
        with_instruction(1, |untyped, call| {
            assert!(call.is_none());
            assert_eq!(
                (untyped.coordinates().len(), untyped.offsets().len()),
                (1, 0)
            );
        });
    }

    #[test]
    fn every_shared_accessor_is_in_some_class_and_single_ones_are_never_groups() {
        for (index, name) in SHARED.iter().enumerate() {
            let lengths = Operation::all().map(|it| it.class.shared[index].indices().len());
            let longest = lengths.max().unwrap();
            let is_group = index >= Shared::coordinates as usize;
            assert_eq!((longest > 0, longest > 1), (true, is_group), "{name}");
        }
    }
}
