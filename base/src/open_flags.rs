//! Sets of flags that keep a bit which they have no name for.

/// Declares an integer newtype with a named constant for each bit.
///
/// ```
/// dxil_base::open_flags! {
///     /// What a view may do.
///     pub struct Access(u32) {
///         READ = 1 => "Read",
///         WRITE = 2 => "Write",
///     }
/// }
/// assert!(Access(3).contains(Access::WRITE));
/// assert_eq!(Access(9).to_string(), "Read | 0x8");
/// assert_eq!(Access::EMPTY.to_string(), "None");
/// ```
#[macro_export]
macro_rules! open_flags {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $type:ident($integer:ty) {
            $($(#[$doc:meta])* $constant:ident = $value:expr => $name:literal,)*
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

            /// No flag.
            pub const EMPTY: Self = Self(0);

            /// Every flag that has a name.
            pub const ALL: &[Self] = &[$(Self::$constant),*];

            /// Every flag that has a name, as one set.
            pub const KNOWN: Self = Self(0 $(| $value)*);

            /// The name of a single flag, if it has one.
            pub const fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$constant => Some($name),)*
                    _ => None,
                }
            }

            /// The flag with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|flag| flag.name() == Some(name))
            }

            /// Whether no flag is set.
            pub const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether all of `flags` are set.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }

            /// Whether any of `flags` is set.
            pub const fn intersects(self, flags: Self) -> bool {
                self.0 & flags.0 != 0
            }

            /// These flags, less `flags`.
            #[must_use]
            pub const fn without(self, flags: Self) -> Self {
                Self(self.0 & !flags.0)
            }

            /// Sets or clears `flags`.
            pub const fn set(&mut self, flags: Self, on: bool) {
                self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
            }

            /// Each bit that is set, named or not, lowest first.
            pub fn iter(self) -> impl Iterator<Item = Self> {
                let mut rest = self.0;
                ::std::iter::from_fn(move || {
                    let lowest = rest & rest.wrapping_neg();
                    rest ^= lowest;
                    (lowest != 0).then_some(Self(lowest))
                })
            }
        }

        impl ::std::ops::BitOr for $type {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl ::std::ops::BitOrAssign for $type {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl ::std::ops::BitAnd for $type {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                if self.is_empty() {
                    return f.write_str("None");
                }
                for (index, flag) in self.iter().enumerate() {
                    if index > 0 {
                        f.write_str(" | ")?;
                    }
                    match flag.name() {
                        Some(name) => f.write_str(name)?,
                        None => write!(f, "{:#x}", flag.0)?,
                    }
                }
                Ok(())
            }
        }

        impl ::std::fmt::Debug for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                write!(f, "{}({self})", stringify!($type))
            }
        }
    };
}
