//! `static` and `groupshared` variables, each declared when the code first names it.

use super::{Data, Number, Unit};
use crate::names::Symbol;
use crate::text::{Suffix, write_literal};
use crate::types::{Class, Scalar};
use dxil_base::{Result, limits::OUTPUT_SIZE, text::printable};
use dxil_bitcode::ir::{ConstantKind, GlobalId, Op, RmwOp, Value};
use dxil_shader::unmangled;
use rustc_hash::{FxHashMap, FxHashSet};

const GROUP_SHARED: u32 = 3;
const LINE_WIDTH: usize = 100;

#[derive(Default)]
pub struct Variables {
    known: FxHashMap<GlobalId, (Symbol, Data)>,
    /// Those that a signed atomic minimum or maximum changes.
    signed: Option<FxHashSet<GlobalId>>,
    pub declarations: String,
}

impl Unit<'_> {
    pub fn variable(&mut self, id: GlobalId) -> Result<(Symbol, Data)> {
        if let Some(known) = self.variables.known.get(&id) {
            return Ok(known.clone());
        }
        let (global, name) = (&self.module[id], self.module.name(id));
        let is_shared = self.module[global.ty].address_space() == Some(GROUP_SHARED);
        let Some(variable) = global
            .variable()
            .filter(|variable| is_shared || variable.initializer.is_some())
        else {
            refuse!("the address of {}", printable(name));
        };
        let mut data = self.data_in_memory(global.value_type)?;
        let initializer = variable
            .initializer
            .filter(|&value| !is_shared && !self.module.is_undef(value));
        match mangled_scalar(name) {
            Some(b"_N") if data.innermost().scalar() == Some(Scalar::UINT) => {
                data = data.map_numbers(&|number| Number {
                    ty: number.ty.with_scalar(Scalar::BOOL),
                    ..number
                })
            }
            Some(b"H" | b"_J") => data = data.with_integers(Class::Int),
            _ if is_shared && self.is_compared_with_sign(id) => {
                data = data.with_integers(Class::Int)
            }
            _ => {}
        }
        let name = self
            .scope
            .claim(source_name(name, matches!(data, Data::Record(_))));
        let storage = match variable.is_constant && initializer.is_some() {
            // A library imports any other.
            _ if is_shared && self.is_library() && variable.initializer.is_some() => {
                "static groupshared"
            }
            _ if is_shared => "groupshared",
            true => "static const",
            false => "static",
        };
        let mut text = format!(
            "{storage} {}",
            data.declaration(&name, &self.records, &self.names)
        );
        if let Some(value) = initializer {
            text += &self.initializer(value, &data)?;
        }
        self.variables.declarations.extend([&text, ";\n"]);
        OUTPUT_SIZE.check(self.variables.declarations.len())?;
        let known = (self.names.add(name), data);
        self.variables.known.insert(id, known.clone());
        Ok(known)
    }

    fn is_compared_with_sign(&mut self, id: GlobalId) -> bool {
        let module = self.module;
        let find = || {
            let mut signed = FxHashSet::default();
            for (_, body) in module.bodies() {
                for atomic in body.instructions.iter().filter(|instruction| {
                    matches!(
                        instruction.op,
                        Op::AtomicRmw {
                            op: RmwOp::MIN | RmwOp::MAX,
                            ..
                        }
                    )
                }) {
                    let base =
                        |&pointer: &Value| module.operation(pointer, body)?.1.first().copied();
                    let steps =
                        std::iter::successors(module[atomic.operands].first().copied(), base);
                    signed.extend(steps.take(8).find_map(|step| {
                        if let Value::Global(id) = step {
                            Some(id)
                        } else {
                            None
                        }
                    }));
                }
            }
            signed
        };
        self.variables.signed.get_or_insert_with(find).contains(&id)
    }

    fn initializer(&self, value: Value, data: &Data) -> Result<String> {
        let is_zero = self
            .module
            .constant(value)
            .is_some_and(|constant| constant.kind == ConstantKind::Null);
        if is_zero && !data.ty(&self.records).is_scalar() {
            return Ok(format!(
                " = ({})0",
                data.declaration("", &self.records, &self.names)
            ));
        }
        let mut literals = Vec::new();
        self.literals(Some(value), data, &mut literals)?;
        if let ([only], Data::Number(_)) = (&literals[..], data) {
            return Ok(format!(" = {only}"));
        }
        let mut lines = vec![String::new()];
        for literal in literals {
            match lines
                .last_mut()
                .filter(|line| line.len() + literal.len() < LINE_WIDTH - 6)
            {
                Some(line) => line.extend([" ", &literal, ","]),
                None => lines.push(format!(" {literal},")),
            }
        }
        Ok(match &lines[..] {
            [short] if short.len() < LINE_WIDTH / 2 => {
                format!(" = {{{} }}", short.trim_end_matches(','))
            }
            _ => format!(" = {{\n   {}\n}}", lines.join("\n   ")),
        })
    }

    /// Every scalar of a constant, in order. `None` is all zeros.
    fn literals(&self, value: Option<Value>, data: &Data, all: &mut Vec<String>) -> Result<()> {
        dxil_base::limits::HLSL_INITIALIZER
            .check(all.len().max(data.size(&self.records) as usize / 8))?;
        let module = self.module;
        let kind = value.map(|value| module.constant(value).map(|constant| constant.kind));
        let (members, words) = match kind {
            None
            | Some(Some(
                ConstantKind::Null
                | ConstantKind::Undef
                | ConstantKind::Integer(_)
                | ConstantKind::Float(_),
            )) => (&[][..], &[][..]),
            Some(Some(ConstantKind::Aggregate(members))) => (&module[members], &[][..]),
            Some(Some(ConstantKind::Data(words))) => (&[][..], &module[words]),
            _ => refuse!("an initializer that is an address or an expression"),
        };
        let bits_of = |value: Value| module.integer(value).or(module.float_bits(value));
        let count = match data {
            Data::Number(number) => number.ty.width(),
            Data::Array { length, .. } => *length as usize,
            Data::Record(id) => self.records[*id].members.len(),
            Data::Object(_) => 0,
        };
        for at in 0..count {
            let member = members.get(at).copied();
            let scalar = match data {
                Data::Array { element, .. } if element.ty(&self.records).is_scalar() => {
                    element.scalar()
                }
                Data::Array { element, .. } if element.size(&self.records) == 0 => break,
                Data::Array { element, .. } => {
                    self.literals(member, element, all).map(|()| None)?
                }
                Data::Record(id) if self.records[*id].size == 0 => break,
                Data::Record(id) => self
                    .literals(member, &self.records[*id].members[at].data, all)
                    .map(|()| None)?,
                number => number.scalar(),
            };
            if let Some(scalar) = scalar {
                let bits = words
                    .get(at)
                    .copied()
                    .or(member.or(value).and_then(bits_of))
                    .unwrap_or(0);
                let mut text = Vec::new();
                write_literal(
                    scalar,
                    bits & scalar.mask(),
                    Suffix::IfNeeded,
                    &self.names,
                    &mut text,
                );
                all.push(String::from_utf8_lossy(&text).into_owned());
            }
        }
        Ok(())
    }
}

/// The code for the type in `?name@@3HA`, or for that of the elements in `?name@@3PAHA`.
fn mangled_scalar(name: &[u8]) -> Option<&[u8]> {
    let code = name
        .rsplit(|&byte| byte == b'@')
        .next()?
        .strip_prefix(b"3")?
        .strip_suffix(b"A")?;
    Some(code.strip_prefix(b"PA").unwrap_or(code))
}

/// A variable's name without what DXC adds as it flattens it: `taps.1.v.1dim` is `taps_1`.
fn source_name(name: &[u8], is_struct: bool) -> Vec<u8> {
    let mut parts = name.split(|&byte| byte == b'.');
    let mut result = unmangled(parts.next().unwrap_or(name)).to_vec();
    for part in parts.filter(|part| !is_struct && !matches!(*part, b"v" | b"1dim" | b"hca")) {
        result.push(b'_');
        result.extend(part);
    }
    result
}
