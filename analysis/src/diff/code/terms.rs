//! Types, constants, attributes and metadata as tokens that two modules share.
//!
//! Equal tokens stand for equal things, since the table compares whole terms. What cannot be
//! compared exactly gets a token that equals no other.

use dxil_base::{
    Result,
    limits::{ALIAS_SCOPE_STEPS, METADATA_NESTING},
};
use dxil_bitcode::ir::*;
use dxil_shader::{Program, metadata::PayloadField};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) type Token = u32;

type Tokens = SmallVec<[Token; 8]>;

#[derive(PartialEq, Eq, Hash)]
enum Term<'a> {
    /// Its members are tokens, and it has no name.
    Type(Type),
    /// Without its attributes.
    Op(Op),
    Text(&'a [u8]),
    Number(u64),
    /// A type, and the bits of a number. With 0, the zero of any type.
    Scalar(Token, u64),
    /// What kind of thing it is, and its parts.
    Tuple(&'static str, Tokens),
}

/// The table that both modules share.
#[derive(Default)]
pub(super) struct Terms<'a> {
    tokens: FxHashMap<Term<'a>, Token>,
    count: Token,
}

impl<'a> Terms<'a> {
    fn token(&mut self, term: Term<'a>) -> Token {
        let count = &mut self.count;
        *self.tokens.entry(term).or_insert_with(|| {
            *count += 1;
            *count
        })
    }

    /// A token above all that have been given out.
    pub fn unique(&mut self) -> Token {
        self.count += 1;
        self.count
    }

    pub fn text(&mut self, text: &'a [u8]) -> Token {
        self.token(Term::Text(text))
    }

    pub fn number(&mut self, number: u64) -> Token {
        self.token(Term::Number(number))
    }

    pub fn tuple(&mut self, kind: &'static str, parts: &[Token]) -> Token {
        self.token(Term::Tuple(kind, parts.into()))
    }

    /// The item at `index` of a numbered kind of thing.
    pub fn nth(&mut self, kind: &'static str, index: usize) -> Token {
        self.tuple(kind, &[index as Token])
    }
}

/// Gives tokens to the things of one module.
pub(super) struct Translator<'a, 't> {
    pub module: &'a Module,
    pub terms: &'t mut Terms<'a>,
    /// By global. The caller fills it in before it asks about any value.
    pub globals: Vec<Token>,
    /// Lowering goes by the names of a high-level module's structs.
    keeps_struct_names: bool,
    /// Payloads of one layout differ in which stages may touch their fields.
    qualifiers: FxHashMap<TypeId, &'a [PayloadField]>,
    /// Outside and inside a named struct.
    types: Vec<[Option<Token>; 2]>,
    constants: Vec<Option<Token>>,
    metadata: Vec<Option<Token>>,
    ops: FxHashMap<Op, Token>,
    /// The alias scopes and domains of one function, numbered as they are met.
    scopes: FxHashMap<MetadataId, Token>,
    scope_steps: usize,
}

impl<'a, 't> Translator<'a, 't> {
    pub fn new(program: &'a Program, terms: &'t mut Terms<'a>) -> Result<Self> {
        let (module, payloads) = (program.module(), program.payload_annotations()?);
        Ok(Self {
            module,
            terms,
            globals: Vec::new(),
            keeps_struct_names: program.is_high_level(),
            qualifiers: payloads.iter().map(|it| (it.ty, &it.fields[..])).collect(),
            types: vec![[None; 2]; module.types().len()],
            constants: vec![None; module.constants.len()],
            metadata: vec![None; module.metadata.len()],
            ops: FxHashMap::default(),
            scopes: FxHashMap::default(),
            scope_steps: 0,
        })
    }

    pub fn text(&mut self, text: Text) -> Token {
        self.terms.text(&self.module[text])
    }

    #[inline]
    pub fn ty(&mut self, ty: TypeId) -> Token {
        self.types[ty.index()][0].unwrap_or_else(|| self.type_within(ty, false))
    }

    /// Inside a named struct, a pointer is only an address, which cuts every cycle. What it points
    /// to shows in the type of any instruction that takes it out.
    fn type_within(&mut self, id: TypeId, is_inside: bool) -> Token {
        if let Some(token) = self.types[id.index()][usize::from(is_inside)] {
            return token;
        }
        let module = self.module;
        let mut ty = module[id].clone();
        let is_named = ty.name().is_some();
        let (first, rest): (_, &mut [TypeId]) = match &mut ty {
            Type::Pointer { pointee, .. } if is_inside => {
                *pointee = module.common.void;
                (Some(pointee), &mut [])
            }
            Type::Pointer { pointee: inner, .. }
            | Type::Array { element: inner, .. }
            | Type::Vector { element: inner, .. } => (Some(inner), &mut []),
            Type::Function {
                result, parameters, ..
            } => (Some(result), parameters),
            Type::Struct { name, members, .. } => {
                *name = None;
                (None, members)
            }
            Type::Opaque { name } => {
                *name = Text::EMPTY;
                (None, &mut [])
            }
            _ => (None, &mut []),
        };
        for part in first.into_iter().chain(rest) {
            *part = TypeId::new(self.type_within(*part, is_inside || is_named) as usize);
        }
        let mut token = self.terms.token(Term::Type(ty));
        let name = module.struct_name(id);
        let is_built_in = name.starts_with(b"dx.types.") || name.starts_with(b"class.matrix.");
        if is_built_in || is_named && self.keeps_struct_names {
            let name = self.terms.text(name);
            token = self.terms.tuple("named", &[name, token]);
        }
        if let Some(fields) = self.qualifiers.get(&id) {
            let access = fields
                .iter()
                .map(|field| field.access.unwrap_or_default().0);
            let parts: Tokens = [token].into_iter().chain(access).collect();
            token = self.terms.tuple("payload", &parts);
        }
        self.types[id.index()][usize::from(is_inside)] = Some(token);
        token
    }

    /// Any operand but an instruction or a block.
    #[inline]
    pub fn value(&mut self, value: Value) -> Token {
        match value {
            Value::Constant(id) => self.constants[id.index()].unwrap_or_else(|| self.constant(id)),
            Value::Global(id) => self.globals[id.index()],
            Value::Index(index) => self.terms.number(index.into()),
            Value::Argument(index) => self.terms.nth("argument", index as usize),
            Value::Metadata(id) => self.node(Some(id)),
            _ => self.terms.unique(),
        }
    }

    pub fn optional_value(&mut self, value: Option<Value>) -> Token {
        match value {
            Some(value) => self.value(value),
            None => self.terms.tuple("null", &[]),
        }
    }

    fn constant(&mut self, id: ConstantId) -> Token {
        let (module, value) = (self.module, Value::Constant(id));
        let ty = self.ty(module[id].ty);
        let token = match module[id].kind {
            ConstantKind::Null => self.terms.token(Term::Scalar(ty, 0)),
            ConstantKind::Undef => self.terms.tuple("undef", &[ty]),
            ConstantKind::Integer(_) | ConstantKind::Float(_) => {
                match module.integer(value).or_else(|| module.float_bits(value)) {
                    Some(bits) => self.terms.token(Term::Scalar(ty, bits)),
                    None => self.terms.unique(),
                }
            }
            ConstantKind::WideInteger(words) | ConstantKind::WideFloat(words) => {
                let words = module[words].iter().map(|&word| self.terms.number(word));
                let parts: Tokens = [ty].into_iter().chain(words).collect();
                self.terms.tuple("wide", &parts)
            }
            ConstantKind::Data(elements) => {
                let element = self.ty(module[module[id].ty].element(0).unwrap_or(module[id].ty));
                let scalar = |&bits| (element, self.terms.token(Term::Scalar(element, bits)));
                let members = module[elements].iter().map(scalar).collect();
                self.aggregate(ty, members)
            }
            ConstantKind::Aggregate(members) => {
                let member = |&value| {
                    let ty = module.constant_type(value).unwrap_or(module.common.void);
                    (self.ty(ty), self.value(value))
                };
                let members = module[members].iter().map(member).collect();
                self.aggregate(ty, members)
            }
            ConstantKind::Expression { op, operands } => {
                let mut parts = Tokens::from_slice(&[self.op(op), ty]);
                parts.extend(module[operands].iter().map(|&value| self.value(value)));
                self.terms.tuple("expression", &parts)
            }
            _ => self.terms.unique(),
        };
        self.constants[id.index()] = Some(token);
        token
    }

    /// `members` holds the type and the value of each.
    fn aggregate(&mut self, ty: Token, members: Vec<(Token, Token)>) -> Token {
        let is_zero = |&(ty, member): &(Token, Token)| {
            self.terms.tokens.get(&Term::Scalar(ty, 0)) == Some(&member)
        };
        if members.iter().all(is_zero) {
            return self.terms.token(Term::Scalar(ty, 0));
        }
        let parts = [ty].into_iter().chain(members.iter().map(|it| it.1));
        self.terms.token(Term::Tuple("aggregate", parts.collect()))
    }

    #[inline]
    pub fn op(&mut self, op: Op) -> Token {
        if let Some(&token) = self.ops.get(&op) {
            return token;
        }
        let mut bare = op;
        let attributes = match &mut bare {
            Op::Call { attributes, .. } | Op::Invoke { attributes, .. } => attributes.take(),
            _ => None,
        };
        let parts = [
            self.terms.token(Term::Op(bare)),
            self.attributes(attributes),
        ];
        let token = self.terms.tuple("op", &parts);
        self.ops.insert(op, token);
        token
    }

    pub fn attributes(&mut self, attributes: Option<AttributesId>) -> Token {
        let mut all = Tokens::new();
        for group in self.module.attribute_groups_of(attributes) {
            let slot = group.slot.0;
            for attribute in &group.attributes {
                all.push(match *attribute {
                    Attribute::Flag(kind) => self.terms.tuple("flag", &[slot, kind.0]),
                    Attribute::Integer(kind, number) => {
                        let number = self.terms.number(number);
                        self.terms.tuple("amount", &[slot, kind.0, number])
                    }
                    Attribute::String(key, value) => {
                        let parts = [slot, self.text(key), self.text(value.unwrap_or_default())];
                        self.terms.tuple("setting", &parts)
                    }
                    _ => self.terms.unique(),
                });
            }
        }
        all.sort_unstable();
        self.terms.tuple("attributes", &all)
    }

    /// Alias scopes are numbered anew in each function.
    pub fn start_function(&mut self) {
        self.scopes = FxHashMap::default();
    }

    /// `bare`, together with any attachments but the source location.
    #[inline]
    pub fn with_attachments(&mut self, bare: Token, attachments: List<Attachment>) -> Token {
        if attachments.is_empty() {
            return bare;
        }
        let module = self.module;
        let named = |&it: &Attachment| (module.kind_name(it), it.node);
        let mut sorted: SmallVec<[_; 4]> = module[attachments].iter().map(named).collect();
        sorted.retain(|(kind, _)| *kind != b"dbg");
        sorted.sort_by_key(|&(kind, _)| kind);
        let mut parts = Tokens::from_slice(&[bare]);
        for (kind, node) in sorted {
            parts.push(self.terms.text(kind));
            parts.push(match kind {
                b"alias.scope" | b"noalias" => self.scope_list(node),
                _ => self.node(Some(node)),
            });
        }
        match parts[..] {
            [bare] => bare,
            _ => self.terms.tuple("attached", &parts),
        }
    }

    /// Only which scopes are one and the same matters. Their strings name variables and functions.
    fn scope_list(&mut self, list: MetadataId) -> Token {
        let module = self.module;
        let scopes = module.node(list).unwrap_or_default();
        self.scope_steps += scopes.len();
        if self.scope_steps > ALIAS_SCOPE_STEPS.max {
            return self.terms.unique();
        }
        let mut parts = Tokens::new();
        for scope in scopes {
            let domain = scope.and_then(|scope| *module.node(scope)?.get(1)?);
            for node in [*scope, domain] {
                let next = self.scopes.len() as Token + 1;
                parts.push(node.map_or(0, |node| *self.scopes.entry(node).or_insert(next)));
            }
        }
        self.terms.tuple("scopes", &parts)
    }

    pub fn node(&mut self, id: Option<MetadataId>) -> Token {
        self.node_at(id, 0)
    }

    /// A node may refer to itself, as hints do. A longer cycle equals nothing.
    fn node_at(&mut self, id: Option<MetadataId>, depth: usize) -> Token {
        let Some(id) = id else {
            return self.terms.tuple("null", &[]);
        };
        if let Some(token) = self.metadata[id.index()] {
            return token;
        }
        let module = self.module;
        let token = match module[id] {
            Metadata::String(text) => self.text(text),
            Metadata::Value(value @ (Value::Constant(_) | Value::Global(_))) => self.value(value),
            Metadata::Node { operands, .. } if depth < METADATA_NESTING.max => {
                // What a cycle finds when it comes back.
                self.metadata[id.index()] = Some(self.terms.unique());
                let operand = |&operand| match operand == Some(id) {
                    true => self.terms.tuple("itself", &[]),
                    false => self.node_at(operand, depth + 1),
                };
                let parts: Tokens = module[operands].iter().map(operand).collect();
                self.terms.tuple("node", &parts)
            }
            _ => self.terms.unique(),
        };
        self.metadata[id.index()] = Some(token);
        token
    }
}
