//! Making RDAT from nothing, with equal things stored once as DXC stores them.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{
    Array, BytesRef, Item, Ref, Row, RuntimeData, StringRef,
    field::{Sink, Spare},
};
use crate::{Version, strings::push_string};

/// Makes a [`RuntimeData`]. What is added first comes first in its table or pool.
#[derive(Debug)]
pub struct Builder {
    data: RuntimeData<'static>,
    strings: FxHashMap<Vec<u8>, StringRef>,
    arrays: FxHashMap<Vec<u32>, u32>,
    bytes: FxHashMap<Vec<u8>, u32>,
    /// By section and encoding. Absent where equal records are not shared.
    records: Option<FxHashMap<(u32, Vec<u8>), u32>>,
}

impl Builder {
    /// A builder of the records that a validator of this version expects.
    pub fn for_validator(validator: Version) -> Self {
        let mut builder = Self {
            data: RuntimeData::default(),
            strings: FxHashMap::default(),
            arrays: FxHashMap::default(),
            bytes: FxHashMap::default(),
            records: validator.at_least(1, 7).then(FxHashMap::default),
        };
        if !validator.at_least(1, 8) {
            builder.data.functions.stride = super::Function::FIRST_SIZE;
        }
        builder.string(b"");
        builder
    }

    /// Adds a string.
    pub fn string(&mut self, string: &[u8]) -> StringRef {
        let store = || StringRef(push_string(self.data.pools.strings.to_mut(), string));
        *self.strings.entry(string.to_vec()).or_insert_with(store)
    }

    /// Adds a run of bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> BytesRef {
        let pool = self.data.pools.bytes.to_mut();
        let offset = *self.bytes.entry(bytes.to_vec()).or_insert_with(|| {
            pool.extend_from_slice(bytes);
            (pool.len() - bytes.len()) as u32
        });
        BytesRef {
            offset,
            size: bytes.len() as u32,
        }
    }

    /// Adds an array.
    pub fn array<T: Item>(&mut self, items: &[T]) -> Array<T> {
        let pool = &mut self.data.pools.words;
        let words = items.iter().map(|item| item.word()).collect();
        Array::new(*self.arrays.entry(words).or_insert_with_key(|words| {
            let offset = pool.len() as u32;
            pool.push(words.len() as u32);
            pool.extend(words);
            offset
        }))
    }

    /// Adds a record to its table.
    pub fn record<T: Row>(&mut self, record: T) -> Ref<T> {
        let table = T::table_mut(&mut self.data);
        let number = table.rows.len() as u32;
        if let Some(records) = &mut self.records {
            let mut sink = Sink {
                table: Vec::with_capacity(T::SIZE),
                spare: &Spare::new(),
            };
            record.write(&mut sink);
            match records.entry((T::SECTION, sink.table)) {
                Entry::Occupied(entry) => return Ref::new(*entry.get()),
                Entry::Vacant(entry) => entry.insert(number),
            };
        }
        table.rows.push(record);
        Ref::new(number)
    }

    /// All that was added.
    pub fn finish(self) -> RuntimeData<'static> {
        let mut data = self.data;
        for pool in [&mut data.pools.strings, &mut data.pools.bytes] {
            let size = pool.len().next_multiple_of(4);
            pool.to_mut().resize(size, 0);
        }
        data
    }
}
