//! Typed ids, and lists that live in a module's pools.

use super::{Attachment, DebugField, Module, Value};
use std::{fmt, marker::PhantomData, num::NonZeroU32, ops};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32); // Index + 1, so that an `Option` of it is no larger.

        impl $name {
            /// The id of the item at `index` of its arena.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The item's index in its arena, for side tables.
            #[inline]
            pub const fn index(self) -> usize {
                (self.0.get() - 1) as usize
            }
        }

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self::new(index)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

ids! {
    /// A type.
    TypeId;
    /// A global variable, function or alias.
    GlobalId;
    /// A constant. Equal constants can have different ids: each function declares its own.
    ConstantId;
    /// A metadata string, value or node.
    MetadataId;
    /// The attributes of a function or call.
    AttributesId;
    /// An instruction's place in the source.
    LocationId;
    /// An instruction within its function, whether or not it has a value.
    InstructionId;
    /// A basic block within its function.
    BlockId;
}

impl MetadataId {
    /// The id that a record gives as index + 1, with 0 for none.
    #[inline]
    pub(crate) fn from_number(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }

    /// The reverse of [`Self::from_number`].
    #[inline]
    pub(crate) fn number(id: Option<Self>) -> u32 {
        id.map_or(0, |id| id.0.get())
    }
}

/// Consecutive ids. It iterates over them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IdRange<Id> {
    start: u32,
    end: u32,
    id: PhantomData<Id>,
}

impl<Id> IdRange<Id> {
    /// The ids of these indices.
    #[inline]
    pub fn new(indices: ops::Range<usize>) -> Self {
        Self {
            start: indices.start as u32,
            end: indices.end as u32,
            id: PhantomData,
        }
    }

    /// The ids' indices.
    #[inline]
    pub fn indices(&self) -> ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl<Id> Default for IdRange<Id> {
    fn default() -> Self {
        Self::new(0..0)
    }
}

impl<Id: From<usize>> IntoIterator for IdRange<Id> {
    type Item = Id;
    type IntoIter = std::iter::Map<ops::Range<usize>, fn(usize) -> Id>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.indices().map(Id::from)
    }
}

/// A run of items in one of a module's pools: `module[list]` is the slice, and
/// [`Module::add_list`] makes one. Two lists with equal items need not be equal.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

/// A name or string, as bytes: `module[text]`. An unnamed value has the empty text.
pub type Text = List<u8>;

impl<T> List<T> {
    /// The list of nothing.
    pub const EMPTY: Self = Self::new(0, 0);

    #[inline]
    pub(crate) const fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            len: (end - start) as u32,
            item: PhantomData,
        }
    }

    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn range(self) -> ops::Range<usize> {
        self.start as usize..self.start as usize + self.len()
    }
}

// Derived, these would ask the same of `T`.
impl<T> Copy for List<T> {}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// What a [`List`] can hold.
pub trait Pooled: Sized {
    #[doc(hidden)]
    fn pool(module: &Module) -> &Vec<Self>;
    #[doc(hidden)]
    fn pool_mut(module: &mut Module) -> &mut Vec<Self>;
}

macro_rules! pools {
    ($($field:ident: $item:ty,)*) => {
        /// The storage of all of a module's lists, so that none needs an allocation of its own.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Pools {
            $(pub(crate) $field: Vec<$item>,)*
        }

        $(impl Pooled for $item {
            #[inline]
            fn pool(module: &Module) -> &Vec<Self> {
                &module.pools.$field
            }

            #[inline]
            fn pool_mut(module: &mut Module) -> &mut Vec<Self> {
                &mut module.pools.$field
            }
        })*
    };
}

pools! {
    text: u8,
    numbers: u64,
    values: Value,
    nodes: Option<MetadataId>,
    fields: DebugField,
    attachments: Attachment,
}

impl<T: Pooled> ops::Index<List<T>> for Module {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::pool(self)[list.range()]
    }
}

impl<T: Pooled> ops::IndexMut<List<T>> for Module {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut T::pool_mut(self)[list.range()]
    }
}

impl Module {
    /// Stores a list of operands, numbers or attachments.
    #[inline]
    pub fn add_list<T: Pooled>(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let pool = T::pool_mut(self);
        let start = pool.len();
        pool.extend(items);
        List::new(start, pool.len())
    }

    /// Stores a name or string.
    pub fn add_text(&mut self, text: impl AsRef<[u8]>) -> Text {
        self.add_list(text.as_ref().iter().copied())
    }
}

/// Lets `$owner` be indexed by the ids of the items in its `$arena`.
macro_rules! index_by {
    ($owner:ty: $($id:ty => $arena:ident: $item:ty),* $(,)?) => {$(
        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$arena[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for $owner {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$arena[id.index()]
            }
        }
    )*};
}
pub(super) use index_by;
