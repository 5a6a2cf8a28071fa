//! What a record is made of, and the macros that declare records and unions.

use std::{fmt, hash::Hash, marker::PhantomData};

use dxil_base::{Result, error};

use super::{NULL, Pools, RuntimeData};
use crate::FeatureFlags;

/// Something of a fixed size in a record. One implementation reads, writes and prints it.
pub trait Field: Sized {
    const SIZE: usize;

    fn read(source: &mut Source) -> Result<Self>;

    fn write(&self, sink: &mut Sink);

    fn dump(&self, name: &str, dumper: &mut impl Dump);
}

/// What a field prints itself through: one method for each way in which DXC shows a value.
pub trait Dump {
    fn line(&mut self, text: fmt::Arguments);

    fn nested<T: Record>(&mut self, name: &str, record: &T);

    fn reference<T: Row>(&mut self, name: impl fmt::Display, record: Ref<T>);

    fn records<T: Row>(&mut self, name: &str, array: Array<Ref<T>>);

    fn string(&mut self, name: impl fmt::Display, string: StringRef, absent: &str);

    fn strings(&mut self, name: &str, array: Array<StringRef>);

    fn numbers(&mut self, name: &str, array: Array<u32>);

    fn hexadecimal(&mut self, name: &str, value: u32);

    fn enumeration(&mut self, name: &str, value: u32, word: Option<&str>);

    fn flags(
        &mut self,
        name: &str,
        flags: u32,
        empty: &str,
        word: impl Fn(u32) -> Option<&'static str>,
    );

    fn features(&mut self, name: &str, features: FeatureFlags);
}

/// A field made of named fields.
pub trait Record: Field + Default {
    /// DXC's name for the type.
    const NAME: &str;

    /// Prints the fields that lie within the first `size` bytes.
    fn dump_fields(&self, size: usize, dumper: &mut impl Dump);
}

/// A record that has a table of its own.
pub trait Row: Record + Copy + Eq + Hash {
    /// The number of the table's section.
    #[doc(hidden)]
    const SECTION: u32;
    /// DXC's name for the table.
    #[doc(hidden)]
    const TABLE_NAME: &str;
    /// The size of the record in its first version.
    #[doc(hidden)]
    const FIRST_SIZE: usize = Self::SIZE;

    /// The table in `data`.
    fn table<'d>(data: &'d RuntimeData) -> &'d super::Table<Self>;

    /// The table in `data`, to change.
    fn table_mut<'d>(data: &'d mut RuntimeData) -> &'d mut super::Table<Self>;
}

/// Bytes of a table that no field covers and that are not zero, by their position in the table.
pub type Spare = std::collections::BTreeMap<usize, Vec<u8>>;

/// A position in a table that is being read.
pub struct Source<'s> {
    pub(super) table: &'s [u8],
    pub(super) position: usize,
    /// The end of the record. Fields beyond it, which a later version added, read as zero.
    pub(super) end: usize,
    /// The last kind that was read, which says what the union after it holds.
    pub(super) selector: u32,
    pub(super) pools: &'s Pools<'s>,
    pub(super) spare: Spare,
}

impl Source<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let rest = self.table.get(self.position..self.end).unwrap_or_default();
        self.position += N;
        rest.first_chunk().copied().unwrap_or([0; N])
    }

    pub(super) fn skip_to(&mut self, end: usize) {
        let skipped = self
            .table
            .get(self.position..end.min(self.end))
            .unwrap_or_default();
        if skipped.iter().any(|&byte| byte != 0) {
            self.spare.insert(self.position, skipped.to_vec());
        }
        self.position = end;
    }

    /// Refuses the reference just read unless it lies within its pool.
    fn check(&self, within: bool, what: &str, offset: u32) -> Result<()> {
        if within || self.position > self.end {
            return Ok(());
        }
        Err(
            error!("the {what} at offset {offset} is outside its section")
                .at_byte(self.position - 4),
        )
    }
}

/// A table that is being written.
pub struct Sink<'s> {
    pub(super) table: Vec<u8>,
    pub(super) spare: &'s Spare,
}

impl Sink<'_> {
    /// Cuts or fills the table to `end` bytes.
    pub(super) fn skip_to(&mut self, end: usize) {
        let start = self.table.len();
        if let Some(spare) = self
            .spare
            .get(&start)
            .filter(|spare| start + spare.len() == end)
        {
            self.table.extend_from_slice(spare);
        }
        self.table.resize(end, 0);
    }
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            const SIZE: usize = size_of::<Self>();

            fn read(source: &mut Source) -> Result<Self> {
                Ok(Self::from_le_bytes(source.take()))
            }

            fn write(&self, sink: &mut Sink) {
                sink.table.extend_from_slice(&self.to_le_bytes());
            }

            fn dump(&self, name: &str, dumper: &mut impl Dump) {
                dumper.line(format_args!("{name}: {self}"));
            }
        }
    )*};
}

integer_fields!(u8, u16, u32, u64);

/// A string in the pool: see [`RuntimeData::string`]. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StringRef(pub(super) u32);

/// A run of bytes in the pool: see [`RuntimeData::bytes`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BytesRef {
    pub(super) offset: u32,
    pub(super) size: u32,
}

macro_rules! typed_references {
    ($($(#[$doc:meta])* $type:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $type<T>(pub(super) u32, PhantomData<T>);

        impl<T> $type<T> {
            pub(super) const fn new(number: u32) -> Self {
                Self(number, PhantomData)
            }
        }

        impl<T> Default for $type<T> {
            fn default() -> Self {
                Self::new(NULL)
            }
        }

        impl<T> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($type), self.0)
            }
        }
    )*};
}

typed_references! {
    /// A record in its table: see [`RuntimeData::get`]. The default refers to none.
    Ref,
    /// An array in the pool: see [`RuntimeData::array`]. The default refers to none.
    Array,
}

/// What an [`Array`] can hold: numbers, strings or records.
pub trait Item: Copy {
    #[doc(hidden)]
    fn from_word(word: u32) -> Self;
    #[doc(hidden)]
    fn word(self) -> u32;
    #[doc(hidden)]
    fn dump_array(array: Array<Self>, name: &str, dumper: &mut impl Dump);
}

impl Item for u32 {
    fn from_word(word: u32) -> Self {
        word
    }

    fn word(self) -> u32 {
        self
    }

    fn dump_array(array: Array<Self>, name: &str, dumper: &mut impl Dump) {
        dumper.numbers(name, array);
    }
}

impl Item for StringRef {
    fn from_word(word: u32) -> Self {
        Self(word)
    }

    fn word(self) -> u32 {
        self.0
    }

    fn dump_array(array: Array<Self>, name: &str, dumper: &mut impl Dump) {
        dumper.strings(name, array);
    }
}

impl<T: Row> Item for Ref<T> {
    fn from_word(word: u32) -> Self {
        Self::new(word)
    }

    fn word(self) -> u32 {
        self.0
    }

    fn dump_array(array: Array<Self>, name: &str, dumper: &mut impl Dump) {
        dumper.records(name, array);
    }
}

impl Field for StringRef {
    const SIZE: usize = 4;

    fn read(source: &mut Source) -> Result<Self> {
        let offset = u32::read(source)?;
        let within = offset == NULL || (offset as usize) < source.pools.strings.len();
        source
            .check(within, "string", offset)
            .map(|()| Self(offset))
    }

    fn write(&self, sink: &mut Sink) {
        self.0.write(sink);
    }

    fn dump(&self, name: &str, dumper: &mut impl Dump) {
        dumper.string(name, *self, "<null string pointer>");
    }
}

impl Field for BytesRef {
    const SIZE: usize = 8;

    fn read(source: &mut Source) -> Result<Self> {
        let (offset, size) = (u32::read(source)?, u32::read(source)?);
        let bytes = Self { offset, size };
        let within = size == 0 || source.pools.bytes(bytes).is_some();
        source.check(within, "run of bytes", offset).map(|()| bytes)
    }

    fn write(&self, sink: &mut Sink) {
        self.offset.write(sink);
        self.size.write(sink);
    }

    fn dump(&self, name: &str, dumper: &mut impl Dump) {
        dumper.line(format_args!(
            "{name}: <{}:bytes[{}]>",
            self.offset, self.size
        ));
    }
}

impl<T: Row> Field for Ref<T> {
    const SIZE: usize = 4;

    fn read(source: &mut Source) -> Result<Self> {
        u32::read(source).map(Self::new)
    }

    fn write(&self, sink: &mut Sink) {
        self.0.write(sink);
    }

    fn dump(&self, name: &str, dumper: &mut impl Dump) {
        dumper.reference(name, *self);
    }
}

impl<T: Item> Field for Array<T> {
    const SIZE: usize = 4;

    fn read(source: &mut Source) -> Result<Self> {
        let offset = u32::read(source)?;
        let within = offset == NULL || source.pools.array(offset).is_some();
        source
            .check(within, "array", offset)
            .map(|()| Self::new(offset))
    }

    fn write(&self, sink: &mut Sink) {
        self.0.write(sink);
    }

    fn dump(&self, name: &str, dumper: &mut impl Dump) {
        T::dump_array(*self, name, dumper);
    }
}

/// Makes fields of open enumerations and flags. Each row gives the type, the integer that stores
/// it and how it prints. Reading one that `selects` decides what the next union holds.
macro_rules! named_fields {
    ($($type:ident as $integer:ty $(, $selects:ident)? => $dump:expr;)*) => {$(
        impl Field for $type {
            const SIZE: usize = size_of::<$integer>();

            fn read(source: &mut Source) -> Result<Self> {
                let value = <$integer>::read(source)?;
                $(source.$selects = value;)?
                Ok(Self(value.into()))
            }

            fn write(&self, sink: &mut Sink) {
                (self.0 as $integer).write(sink);
            }

            fn dump(&self, name: &str, dumper: &mut impl Dump) {
                // The call tells the closure what its parameters are.
                fn apply<D, T>(dump: fn(&mut D, &str, T), dumper: &mut D, name: &str, value: T) {
                    dump(dumper, name, value);
                }
                apply($dump, dumper, name, *self);
            }
        }
    )*};
}

/// Declares records: each field's Rust name, its type and DXC's name for it, in file order.
macro_rules! records {
    ($(
        $(#[$doc:meta])*
        $type:ident = $type_name:literal {
            $($(#[$field_doc:meta])* $field:ident: $field_type:ty = $name:literal,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $type {
            $(
                #[doc = concat!("`", $name, "`.")]
                $(#[$field_doc])*
                pub $field: $field_type,
            )*
        }

        impl Field for $type {
            const SIZE: usize = 0 $(+ <$field_type>::SIZE)*;

            fn read(source: &mut Source) -> Result<Self> {
                Ok(Self { $($field: Field::read(source).within(|| $name)?,)* })
            }

            fn write(&self, sink: &mut Sink) {
                $(self.$field.write(sink);)*
            }

            fn dump(&self, name: &str, dumper: &mut impl Dump) {
                dumper.nested(name, self);
            }
        }

        impl Record for $type {
            const NAME: &str = $type_name;

            fn dump_fields(&self, size: usize, dumper: &mut impl Dump) {
                let mut end = 0;
                $(
                    end += <$field_type>::SIZE;
                    if end <= size {
                        self.$field.dump($name, dumper);
                    }
                )*
            }
        }
    )*};
}

/// Declares unions of a number of words: each variant's type, the kinds that select it and DXC's
/// name for it.
macro_rules! unions {
    ($(
        $(#[$doc:meta])*
        $type:ident[$words:literal] by $kind:ident {
            $($variant:ident($variant_type:ty) if $($selector:ident)|+ = $name:literal,)*
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(
                #[doc = concat!("`", $name, "`.")]
                $variant($variant_type),
            )*
            /// The words that stand here for any other kind.
            Other([u32; $words]),
        }

        impl Default for $type {
            fn default() -> Self {
                Self::Other([0; $words])
            }
        }

        impl Field for $type {
            const SIZE: usize = 4 * $words;

            fn read(source: &mut Source) -> Result<Self> {
                let end = source.position + Self::SIZE;
                let value = match $kind(source.selector) {
                    $($($kind::$selector)|+ => Self::$variant(Field::read(source)?),)*
                    _ => {
                        let mut words = [0; $words];
                        for word in &mut words {
                            *word = u32::read(source)?;
                        }
                        Self::Other(words)
                    }
                };
                source.skip_to(end);
                Ok(value)
            }

            fn write(&self, sink: &mut Sink) {
                let end = sink.table.len() + Self::SIZE;
                match self {
                    $(Self::$variant(value) => value.write(sink),)*
                    Self::Other(words) => words.iter().for_each(|word| word.write(sink)),
                }
                sink.skip_to(end);
            }

            fn dump(&self, _: &str, dumper: &mut impl Dump) {
                match self {
                    $(Self::$variant(value) => value.dump($name, dumper),)*
                    Self::Other(_) => {}
                }
            }
        }
    )*};
}

pub(super) use {named_fields, records, unions};
