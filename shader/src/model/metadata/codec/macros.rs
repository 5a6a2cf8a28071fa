//! Declarations of a struct together with its layout in metadata.

/// Declares the struct, and makes it a node of its fields.
macro_rules! declare {
    ($(#[$attribute:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self { $($field: Field::blank(),)* }
            }
        }

        impl Field for $name {
            #[inline]
            fn blank() -> Self {
                Self::default()
            }

            fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
                codec.node(|codec| self.walk_fields(codec))
            }
        }
    };
}

/// The function that walks a field: the one named after `as`, or else its type's.
macro_rules! form {
    () => {
        Field::walk
    };
    ($form:path) => {
        $form
    };
}

/// A node whose operands are the fields, in order.
macro_rules! record {
    ($(
        $(#[$attribute:meta])*
        pub struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty $(as $form:path)?,)* }
    )*) => {$(
        declare! { $(#[$attribute])* $name { $($(#[$doc])* $field: $type,)* } }

        impl Record for $name {
            fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()> {
                $(codec.field_as(stringify!($field), &mut self.$field, form!($($form)?))?;)*
                Ok(())
            }
        }
    )*};
}

/// A node of tag and value pairs. New pairs are written in the order of the declaration.
macro_rules! tagged {
    ($(
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($(#[$doc:meta])* $tag:literal => $field:ident: $type:ty $(as $form:path)?,)*
        }
    )*) => {$(
        declare! {
            $(#[$attribute])*
            $name {
                $($(#[$doc])* $field: $type,)*
                /// The properties that have no field here.
                unknown: Vec<UnknownTag>,
            }
        }

        impl Record for $name {
            fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()> {
                codec.tags(&mut self.unknown, |codec, tags| {
                    $(
                        let tag = ($tag, stringify!($field));
                        codec.property(tags, tag, &mut self.$field, form!($($form)?))?;
                    )*
                    Ok(())
                })
            }
        }
    )*};
}

pub(crate) use {declare, form, record, tagged};
