//! Names for the variables that debug information does not name, from what each holds or is for.

use super::Writer;
use crate::flow::{Code, Statement};
use crate::graph::{BinaryOp, Node, NodeId, Op, UnaryOp};
use crate::names::{Names, camel_case, capitalized, legal};
use crate::reserved::is_reserved;
use crate::types::{Scalar, Ty};
use rustc_hash::FxHashMap;

const COUNTERS: [&str; 4] = ["i", "j", "k", "n"];
/// How many operations a value keeps the subject of its operand through.
const MOST_DISTANCE: u8 = 1;
const MOST_SUBJECT_LENGTH: usize = 18;
/// What says nothing of a subject: `baseMapSample` and `metalScale` are about `base` and `metal`.
const ENDINGS: [&str; 11] = [
    "Sample", "Gather", "Value", "Data", "Map", "Texture", "Buffer", "Image", "Params", "Scale",
    "Factor",
];

/// What a value is about, such as `normal`, and how many operations ago that was so.
type Subject = (String, u8);

#[derive(Default)]
pub struct Naming {
    /// For each variable, the first value that says anything of it.
    values: FxHashMap<NodeId, NodeId>,
    /// What a variable is first used as.
    purposes: FxHashMap<NodeId, String>,
    subjects: FxHashMap<NodeId, Subject>,
    /// The identifiers that loops take turns with: what was wanted, and whether a loop has it now.
    counters: Vec<(String, String, bool)>,
}

impl Naming {
    pub fn new(code: &Code, names: &Names, statements: &[Statement]) -> Self {
        let mut naming = Self::default();
        naming.survey(code, names, statements);
        naming
    }

    fn survey(&mut self, code: &Code, names: &Names, statements: &[Statement]) {
        for statement in statements {
            match *statement {
                Statement::Assign(variable, value)
                    if code.graph.bits(value).is_none() || code.holder(value).is_some() =>
                {
                    _ = self.values.entry(variable).or_insert(value)
                }
                Statement::Return(Some(value)) => self.note(code, value, || Some("result".into())),
                _ => {}
            }
            statement
                .expressions()
                .into_iter()
                .for_each(|expression| self.survey_uses(code, names, expression));
            statement
                .sequences()
                .into_iter()
                .for_each(|inner| self.survey(code, names, inner));
        }
    }

    fn survey_uses(&mut self, code: &Code, names: &Names, id: NodeId) {
        let Some(node) = code.inline(id) else { return };
        match (node.op, &node.args[..]) {
            (Op::Store, &[place, value]) => {
                self.note(code, value, || last_name(code, names, place).map(singular))
            }
            (Op::Method(name), &[_, _, location, ..])
                if name.starts_with("Sample") || name.starts_with("Gather") =>
            {
                self.note(code, location, || {
                    Some(
                        if code.graph[location].ty.width() > 2 {
                            "uvw"
                        } else {
                            "uv"
                        }
                        .into(),
                    )
                });
            }
            (Op::Method(name) | Op::TypedMethod(name), &[_, location, ..])
                if name.starts_with("Load") || name.starts_with("Store") =>
            {
                self.note(code, location, || {
                    Some(
                        if code.graph[location].ty.is_scalar() {
                            "address"
                        } else {
                            "coord"
                        }
                        .into(),
                    )
                });
            }
            (Op::Index, &[_, index]) if !code.graph[index].ty.is_scalar() => {
                self.note(code, index, || Some("coord".into()))
            }
            (Op::Index, &[array, index]) => self.note(code, index, || {
                Some(
                    last_name(code, names, array)
                        .map_or("index".into(), |name| singular(name) + "Index"),
                )
            }),
            _ => {}
        }
        node.args
            .iter()
            .for_each(|&arg| self.survey_uses(code, names, arg));
    }

    fn note(&mut self, code: &Code, value: NodeId, purpose: impl FnOnce() -> Option<String>) {
        let value = code
            .operands(value, Op::NonUniform)
            .map_or(value, |[index]| index);
        if let Some(variable) = code
            .holder(value)
            .filter(|variable| !self.purposes.contains_key(variable))
        {
            self.purposes
                .extend(purpose().map(|purpose| (variable, purpose)));
        }
    }

    pub fn release_counter(&mut self, name: &str) {
        self.counters
            .iter_mut()
            .filter(|(_, identifier, _)| identifier == name)
            .for_each(|(.., is_taken)| *is_taken = false);
    }
}

/// The last identifier on the way to a place.
fn last_name(code: &Code, names: &Names, place: NodeId) -> Option<String> {
    let node = &code.graph[code.holder(place).unwrap_or(place)];
    match node.op {
        _ if code.holder(place).is_some() => node
            .name
            .map(|name| names[name].into())
            .filter(|name| name != "output"),
        Op::Name(name) | Op::Member(name) => Some(without_prefix(&names[name])),
        Op::Index | Op::Swizzle(_) | Op::Load | Op::Accessor(_) => {
            last_name(code, names, node.args[0])
        }
        _ => None,
    }
}

/// `g_txAlbedo` as `txAlbedo`, and `WorldPos` as `worldPos`.
fn without_prefix(name: &str) -> String {
    let bare = if name.len() > 3 && name.as_bytes()[1] == b'_' {
        &name[2..]
    } else {
        name
    };
    camel_case(&legal(bare.as_bytes()))
}

fn singular(name: String) -> String {
    match name.strip_suffix("ices") {
        Some(stem) if stem.ends_with("atr") => format!("{stem}ix"),
        Some(stem) if stem.ends_with("nd") || stem.ends_with("ert") => format!("{stem}ex"),
        _ if let Some(stem) = name.strip_suffix("ies") => format!("{stem}y"),
        _ if name.len() > 3
            && !["ss", "us", "is", "os"]
                .iter()
                .any(|ending| name.ends_with(ending)) =>
        {
            name.strip_suffix('s').unwrap_or(&name).into()
        }
        _ => name,
    }
}

/// What an operation makes of its subject: a word before it, a word after it, and a name for want of one.
fn role(node: &Node, is_square: bool) -> (&'static str, &'static str, &'static str) {
    let is_float = node.ty.scalar().is_float();
    match node.op {
        _ if node.ty.scalar() == Scalar::BOOL => ("", "Test", "condition"),
        Op::Unary(UnaryOp::Negate) => ("neg", "", "negated"),
        Op::Binary(BinaryOp::Multiply) if is_square => ("", "Squared", "squared"),
        Op::Binary(BinaryOp::Multiply) if is_float => ("scaled", "", "product"),
        Op::Binary(BinaryOp::Multiply | BinaryOp::ShiftLeft) => ("", "Offset", "offset"),
        Op::Binary(BinaryOp::Add) | Op::Intrinsic("mad" | "fma") => ("", "Sum", "sum"),
        Op::Binary(BinaryOp::Subtract) => ("", "Delta", "delta"),
        Op::Binary(BinaryOp::Divide) => ("", "Ratio", "ratio"),
        Op::Binary(BinaryOp::Remainder) | Op::Intrinsic("fmod") => ("", "Remainder", "remainder"),
        Op::Binary(_) | Op::Unary(_) | Op::Bitcast if !is_float => ("", "Bits", "bits"),
        Op::Convert | Op::Bitcast if is_float => ("", "Float", "value"),
        Op::Convert => ("", "Int", "whole"),
        Op::Select => ("chosen", "", "choice"),
        Op::Pack => ("", "Vector", "combined"),
        Op::Call("normalize") => ("", "Dir", "direction"),
        Op::Call("dot") if is_square => ("", "LengthSq", "lengthSq"),
        Op::Call("dot") => ("", "Dot", "projection"),
        Op::Call("length" | "distance") => ("", "Length", "dist"),
        Op::Call("cross") => ("", "Cross", "perpendicular"),
        Op::Call("reflect") => ("reflected", "", "reflected"),
        Op::Call("mul") => ("transformed", "", "transformed"),
        Op::Intrinsic("saturate" | "clamp") => ("clamped", "", "clamped"),
        Op::Intrinsic("min") => ("min", "", "smallest"),
        Op::Intrinsic("max") => ("max", "", "largest"),
        Op::Intrinsic("abs") => ("abs", "", "magnitude"),
        Op::Intrinsic("lerp") => ("blended", "", "blend"),
        Op::Intrinsic("step" | "smoothstep") => ("", "Weight", "weight"),
        Op::Intrinsic("sqrt") => ("", "Root", "root"),
        Op::Intrinsic("rsqrt") => ("", "InvRoot", "invRoot"),
        Op::Intrinsic("pow" | "exp" | "exp2") => ("", "Power", "power"),
        Op::Intrinsic("log" | "log2") => ("log", "", "logarithm"),
        Op::Intrinsic("frac") => ("", "Fraction", "fraction"),
        Op::Intrinsic("floor" | "ceil" | "round" | "trunc") => ("rounded", "", "rounded"),
        Op::Intrinsic("sin") => ("sin", "", "sine"),
        Op::Intrinsic("cos") => ("cos", "", "cosine"),
        Op::Intrinsic("asin" | "acos" | "atan" | "atan2") => ("", "Angle", "angle"),
        Op::Intrinsic("ddx" | "ddx_fine") => ("", "Dx", "slopeX"),
        Op::Intrinsic("ddy" | "ddy_fine") => ("", "Dy", "slopeY"),
        Op::Intrinsic("fwidth") => ("", "Change", "change"),
        Op::Shuffle(_) => ("wave", "", "waveValue"),
        _ => ("", "Value", "value"),
    }
}

impl Writer<'_, '_> {
    pub(super) fn name_variable(&mut self, variable: NodeId) -> String {
        let node = &self.code.graph[variable];
        let (wanted, subject) = match node.name {
            Some(name) if node.is_named_for_good => return self.unit.names[name].into(),
            Some(name) => named(self.unit.names[name].into()),
            None => self.invent(variable),
        };
        self.naming
            .subjects
            .extend(subject.map(|subject| (variable, subject)));
        let ending = if self.unit.scope.contains(&wanted) || is_reserved(&wanted) {
            "Value"
        } else {
            ""
        };
        self.scope.claim_inside(&self.unit.scope, wanted + ending)
    }

    /// Loops that follow one another use the same name.
    pub(super) fn name_counter(&mut self, counter: NodeId) -> String {
        const MOST_SHARED: usize = 64;
        self.naming.subjects.insert(counter, ("index".into(), 0));
        let counters = &mut self.naming.counters;
        let depth = counters.iter().filter(|(.., is_taken)| *is_taken).count();
        let wanted = self.code.graph[counter]
            .name
            .map_or(COUNTERS[depth.min(COUNTERS.len() - 1)], |name| {
                &self.unit.names[name]
            });
        if let Some((_, identifier, is_taken)) = counters
            .iter_mut()
            .find(|(name, _, is_taken)| name == wanted && !is_taken)
        {
            *is_taken = true;
            return identifier.clone();
        }
        let identifier = self.scope.claim_inside(&self.unit.scope, wanted);
        counters.extend(
            (counters.len() < MOST_SHARED).then(|| (wanted.into(), identifier.clone(), true)),
        );
        identifier
    }

    fn invent(&self, variable: NodeId) -> (String, Option<Subject>) {
        let (code, own) = (self.code, &self.code.graph[variable]);
        let value = self.naming.values.get(&variable).copied();
        if let Some(source) = value.and_then(|value| self.source_name(value)) {
            return named(source);
        }
        if let Some(purpose) = self.naming.purposes.get(&variable) {
            return named(purpose.clone());
        }
        let Some(node) = value.and_then(|value| code.inline(value)) else {
            let subject = value.and_then(|value| self.subject(value));
            let plain = match own.op {
                Op::Variable if own.ty == Ty::BOOL => "done",
                _ if own.ty == Ty::BOOL => "flag",
                _ => "value",
            };
            return (
                subject
                    .as_ref()
                    .map_or(plain.into(), |(subject, _)| subject.clone()),
                subject,
            );
        };
        let node = match (node.op, node.args.first().and_then(|&arg| code.inline(arg))) {
            (Op::Intrinsic("saturate" | "abs" | "max"), Some(inner))
                if inner.op == Op::Call("dot") =>
            {
                inner
            }
            _ => node,
        };
        let is_square = matches!(node.args[..], [left, right] if code.same(left, right));
        let is_running = node
            .args
            .iter()
            .any(|&arg| code.holder(arg) == Some(variable));
        let subject = self.subject_among(node);
        let name = match (node.op, role(node, is_square), &subject) {
            (Op::Binary(BinaryOp::Add), ..) if is_running => {
                return (
                    if own.ty.scalar().is_float() {
                        "total"
                    } else {
                        "count"
                    }
                    .into(),
                    None,
                );
            }
            (Op::Call("dot"), ..)
                if !is_square
                    && let (Some(left), Some(right)) =
                        (self.subject(node.args[0]), self.subject(node.args[1])) =>
            {
                return named(format!("{}Dot{}", left.0, capitalized(&right.0)));
            }
            (Op::Call(name) | Op::Method(name), (_, "Value" | "Test", _), _) => {
                return named(camel_case(
                    name.rsplit(':')
                        .next()
                        .unwrap_or(name)
                        .rsplit("Get")
                        .next()
                        .unwrap_or(name),
                ));
            }
            (Op::Binary(BinaryOp::Subtract), _, Some((subject, _)))
                if code.graph.is_float(node.args[0], 1.0) =>
            {
                format!("oneMinus{}", capitalized(subject))
            }
            (_, ("", after, _), Some((subject, _))) => format!("{subject}{after}"),
            (_, (before, ..), Some((subject, _))) => format!("{before}{}", capitalized(subject)),
            (_, (.., alone), None) => alone.into(),
        };
        (name, subject)
    }

    /// A name for what is read from a resource or a member as it stands.
    fn source_name(&self, value: NodeId) -> Option<String> {
        let node = self.code.inline(value)?;
        let name = |place: NodeId| last_name(self.code, &self.unit.names, place);
        match node.op {
            Op::Method(method) if method.starts_with("Sample") => {
                Some(name(node.args[0])? + "Sample")
            }
            Op::Method(method) if method.starts_with("Gather") => {
                Some(name(node.args[0])? + "Gather")
            }
            Op::Method(method) | Op::TypedMethod(method) if method.starts_with("Load") => {
                Some(name(node.args[0])? + "Data")
            }
            Op::Load => match (self.code.graph[node.args[0]].op, name(node.args[0])?) {
                (Op::Index, many) if singular(many.clone()) == many => Some(many + "Value"),
                (Op::Index, many) => Some(singular(many)),
                (_, member) => Some(member),
            },
            Op::Member(_) => name(value),
            Op::Swizzle(_) => self.source_name(node.args[0]),
            _ => None,
        }
    }

    fn subject(&self, value: NodeId) -> Option<Subject> {
        let Some(node) = self.code.inline(value) else {
            return self.naming.subjects.get(&self.code.holder(value)?).cloned();
        };
        let subject = match node.op {
            Op::Name(name)
                if self.unit.names[name]
                    .rsplit('_')
                    .next()
                    .is_some_and(|last| last.parse::<u32>().is_ok()) =>
            {
                None
            }
            Op::Name(_) | Op::Member(_) => named(last_name(self.code, &self.unit.names, value)?).1,
            Op::Index | Op::Load => {
                named(singular(last_name(self.code, &self.unit.names, value)?)).1
            }
            Op::Method(_) | Op::TypedMethod(_) => {
                named(last_name(self.code, &self.unit.names, node.args[0])?).1
            }
            Op::Swizzle(_) | Op::Splat => self.subject(node.args[0]),
            _ => self.subject_among(node),
        };
        subject.filter(|&(_, distance)| distance <= MOST_DISTANCE)
    }

    /// The subject of the operand that has the freshest. A vector says more than the scalar that scales it.
    fn subject_among(&self, node: &Node) -> Option<Subject> {
        let operands = node
            .args
            .iter()
            .take(3)
            .skip(usize::from(node.op == Op::Select));
        let is_factor = |arg: NodeId| {
            self.is_splat(arg) || matches!(self.code.graph[arg].ty, Ty::Matrix { .. })
        };
        let (subject, distance) = operands
            .filter(|&&arg| !is_factor(arg))
            .filter_map(|&arg| self.subject(arg))
            .min_by_key(|&(_, distance)| distance)?;
        let keeps_meaning = matches!(
            node.op,
            Op::Call("normalize" | "mul")
                | Op::Intrinsic("saturate" | "clamp")
                | Op::Convert
                | Op::Bitcast
                | Op::Select
                | Op::Pack
                | Op::Unary(_)
        );
        Some((subject, distance + u8::from(!keeps_meaning)))
    }
}

/// A name, which is its own subject unless it is long or was made up from a number.
fn named(name: String) -> (String, Option<Subject>) {
    let subject = ENDINGS.iter().fold(name.as_str(), |name, ending| {
        name.strip_suffix(ending)
            .filter(|stem| stem.len() > 2)
            .unwrap_or(name)
    });
    let subject = match subject {
        "dispatchThreadID" => "thread",
        "groupThreadID" => "local",
        "groupID" => "group",
        other => other,
    };
    let is_made_up = subject.bytes().filter(u8::is_ascii_digit).count() > 1;
    let subject =
        (subject.len() <= MOST_SUBJECT_LENGTH && !is_made_up).then(|| (subject.to_owned(), 0));
    (name, subject)
}
