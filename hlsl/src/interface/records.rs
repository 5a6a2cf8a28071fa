//! The structs that the file declares, each once.

use super::{Data, Member, Unit};
use crate::names::{Names, Symbol};
use rustc_hash::FxHashMap;

/// The structs that HLSL itself declares.
const BUILT_IN: [&[u8]; 2] = [b"BuiltInTriangleIntersectionAttributes", b"RayDesc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(usize);

#[derive(Debug)]
pub struct Record {
    pub name: Symbol,
    pub members: Vec<Member>,
    /// The members that take room, by offset.
    pub by_offset: Vec<usize>,
    /// The same of those that an index can reach into.
    pub indexable: Vec<usize>,
    pub size: u32,
    /// Such as `[raypayload]`.
    pub attribute: &'static str,
    /// False for HLSL's own, and for the members of a `cbuffer` block.
    is_declared: bool,
}

#[derive(Debug, Default)]
pub struct Records {
    list: Vec<Record>,
    known: FxHashMap<(Vec<u8>, Vec<Member>), RecordId>,
}

impl std::ops::Index<RecordId> for Records {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<RecordId> for Records {
    fn index_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.list[id.0]
    }
}

impl Record {
    /// The last member that starts at or before an offset; several, if they are bitfields.
    pub fn members_at(&self, offset: u32) -> impl Iterator<Item = &Member> {
        let end = self
            .by_offset
            .partition_point(|&at| self.members[at].offset <= offset);
        let before = self.by_offset[..end]
            .iter()
            .rev()
            .map(|&at| &self.members[at]);
        let start = before.clone().next().map(|member| member.offset);
        before
            .take_while(move |member| Some(member.offset) == start)
            .take(u64::BITS as usize)
    }
}

impl Records {
    /// Adds members that no `struct` declares.
    pub fn add_block(&mut self, name: Symbol, members: Vec<Member>) -> RecordId {
        let mut by_offset: Vec<_> = (0..members.len())
            .filter(|&at| members[at].data.size(self) > 0)
            .collect();
        by_offset.sort_by_key(|&at| members[at].offset);
        let indexable = by_offset
            .iter()
            .copied()
            .filter(|&at| self.is_indexable(&members[at].data))
            .collect();
        let size = members
            .iter()
            .map(|member| member.end(self))
            .max()
            .unwrap_or(0);
        self.list.push(Record {
            name,
            members,
            by_offset,
            indexable,
            size,
            attribute: "",
            is_declared: false,
        });
        RecordId(self.list.len() - 1)
    }

    fn is_indexable(&self, data: &Data) -> bool {
        match data {
            Data::Array { .. } => true,
            Data::Number(number) => number.vectors().0 > 1,
            Data::Record(id) => !self[*id].indexable.is_empty(),
            Data::Object(_) => false,
        }
    }

    /// Each stands after those that it holds, since it was added after them.
    pub fn declarations(&self, names: &Names) -> String {
        let declaration = |record: &Record| {
            let members = record
                .members
                .iter()
                .map(|member| format!("    {};\n", member.declaration(self, names)));
            format!(
                "struct {}{} {{\n{}}};\n",
                record.attribute,
                &names[record.name],
                members.collect::<String>()
            )
        };
        let declared = self.list.iter().filter(|record| record.is_declared);
        declared.map(declaration).collect::<Vec<_>>().join("\n")
    }
}

impl Unit<'_> {
    /// The struct of this name with these members.
    pub(super) fn record(&mut self, wanted: &[u8], members: Vec<Member>) -> RecordId {
        let key = (wanted.to_vec(), members);
        if let Some(&id) = self.records.known.get(&key) {
            return id;
        }
        let is_built_in = BUILT_IN.contains(&wanted) && self.has_built_in_members(&key.1);
        let name = match is_built_in {
            true => String::from_utf8_lossy(wanted).into_owned(),
            false => self.scope.claim(wanted),
        };
        let id = self.records.add_block(self.names.add(name), key.1.clone());
        self.records[id].is_declared = !is_built_in;
        self.records.known.insert(key, id);
        id
    }

    fn has_built_in_members(&self, members: &[Member]) -> bool {
        let declarations: Vec<_> = members
            .iter()
            .map(|member| member.declaration(&self.records, &self.names))
            .collect();
        declarations == ["float2 barycentrics"]
            || declarations
                == [
                    "float3 Origin",
                    "float TMin",
                    "float3 Direction",
                    "float TMax",
                ]
    }
}
