//! Enumerations that keep a value which they have no name for.

/// Declares an integer newtype with named constants, so that a value from a newer compiler is
/// kept, and shown by number.
///
/// ```
/// dxil_base::open_enum! {
///     /// How a sampler filters.
///     pub struct SamplerKind(u32) {
///         DEFAULT = 0 => "Default",
///         COMPARISON = 1 => "Comparison",
///     }
/// }
/// assert_eq!(SamplerKind(1).to_string(), "Comparison");
/// assert_eq!(SamplerKind(9).to_string(), "9");
/// ```
#[macro_export]
macro_rules! open_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $type:ident($integer:ty) {
            $($(#[$doc:meta])* $constant:ident = $value:literal => $name:literal,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $type(pub $integer);

        #[allow(dead_code)]
        impl $type {
            $(
                #[doc = concat!("`", $name, "`.")]
                $(#[$doc])*
                pub const $constant: Self = Self($value);
            )*

            /// Every value that has a name.
            pub const ALL: &[Self] = &[$(Self::$constant),*];

            /// The value's name, if it has one.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($value => Some($name),)*
                    _ => None,
                }
            }

            /// The first value with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == Some(name))
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => ::std::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        impl ::std::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({self})", stringify!($type))
            }
        }
    };
}
