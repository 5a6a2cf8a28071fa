//! From requests to moves: which resources are meant, and whether they fit where they are going.

use std::collections::BTreeMap;

use dxil_base::{Result, bail, error, text::printable};
use dxil_container::{ResourceClass, ShaderKind};
use rustc_hash::FxHashMap;

use super::{Rebind, Register};
use crate::{
    ResourceView, Shader,
    metadata::{Binding, ResourceType},
};

/// How many resources an error lists.
const MOST_LISTED: usize = 20;

/// A resource, and where it is before and after the edit.
#[derive(Clone, Debug)]
pub(super) struct Move {
    /// Empty where it was stripped.
    name: String,
    pub ty: ResourceType,
    pub old: Binding,
    pub new: Binding,
    is_requested: bool,
}

impl Move {
    pub fn first(&self, binding: Binding) -> Register {
        Register::new(self.ty.register_class(), binding.lower_bound, binding.space)
    }

    fn from(&self) -> Register {
        self.first(self.old)
    }

    fn to(&self) -> Register {
        self.first(self.new)
    }

    fn is_change(&self) -> bool {
        self.old != self.new
    }

    /// What is added to a register of the old range to give that of the new, modulo 2^32.
    pub fn distance(&self) -> u32 {
        self.new.lower_bound.wrapping_sub(self.old.lower_bound)
    }

    /// Whether the two keep their places relative to one another.
    fn moves_with(&self, other: &Self) -> bool {
        let way = |it: &Self| (it.old.space, it.new.space, it.distance());
        way(self) == way(other) && self.old.is_allocated() && other.old.is_allocated()
    }

    /// Where the end of a range goes. An array without an end still has none.
    pub fn moved_end(&self, last: u32) -> u32 {
        match last {
            u32::MAX => last,
            _ => last.wrapping_add(self.distance()),
        }
    }

    pub fn label(&self) -> String {
        match self.name.as_str() {
            "" => format!("the resource from {}", self.from()),
            name => name.to_owned(),
        }
    }

    /// The label and the new registers, as in `layers (4 registers from t2)`.
    pub fn placed(&self) -> String {
        let (label, to) = (self.label(), self.to());
        match self.new.size {
            1 => format!("{label} ({to})"),
            Binding::UNBOUNDED => format!("{label} (every register from {to})"),
            size => format!("{label} ({size} registers from {to})"),
        }
    }
}

/// The moves that change something, checked against one another and against what stays.
#[derive(Debug, Default)]
pub(super) struct Plan {
    moves: Vec<Move>,
    by_id: FxHashMap<(ResourceClass, u32), usize>,
    by_register: BTreeMap<Register, usize>,
}

impl Plan {
    pub fn new(shader: &Shader, requests: &[Rebind]) -> Result<Self> {
        if requests.is_empty() {
            return Ok(Self::default());
        }
        let mut all = resources(shader)?;
        let index = Index::new(&all);
        for request in requests {
            for at in index.find(&all, request)? {
                place(&mut all[at], request.to)?;
            }
        }
        let program = shader.declarations()?;
        if program.shader_model()?.0 != ShaderKind::LIBRARY && !program.is_high_level() {
            check_aliases(&all)?;
        }
        check_overlaps(&all)?;

        all.retain(Move::is_change);
        let numbered = || all.iter().zip(0..);
        Ok(Self {
            by_id: (numbered().map(|(it, at)| ((it.ty.class, it.old.id), at))).collect(),
            by_register: numbered().map(|(it, at)| (it.from(), at)).collect(),
            moves: all,
        })
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The move of the resource with this range id.
    pub fn of_id(&self, class: ResourceClass, id: u32) -> Option<&Move> {
        self.by_id.get(&(class, id)).map(|&at| &self.moves[at])
    }

    /// The move of the resource that held this register.
    pub fn of_register(&self, register: Register) -> Option<&Move> {
        let (first, &at) = self.by_register.range(..=register).next_back()?;
        let found = &self.moves[at];
        let in_space = (first.class, first.space) == (register.class, register.space);
        (in_space && register.number <= found.old.upper_bound()).then_some(found)
    }
}

/// The program's resources, unmoved, with the names that any module has kept for them.
pub(super) fn resources(shader: &Shader) -> Result<Vec<Move>> {
    let views = shader
        .declarations()?
        .resources_described_by(shader.described()?)?;
    let unmoved = |view: &ResourceView| Move {
        name: printable(view.name).into_owned(),
        ty: view.resource.ty,
        old: view.resource.binding,
        new: view.resource.binding,
        is_requested: false,
    };
    Ok(views.iter().map(unmoved).collect())
}

/// Whether the shader has a resource that `name` stands for.
pub(super) fn has_resource(shader: &Shader, name: &str) -> Result<bool> {
    let register = name.parse().ok();
    let is_meant =
        |it: &Move| it.name == name || it.old.is_allocated() && Some(it.from()) == register;
    let all = resources(shader)?;
    // Where names are stripped, any resource may be the one.
    let is_unknowable = register.is_none() && all.iter().any(|it| it.name.is_empty());
    Ok(is_unknowable || all.iter().any(is_meant))
}

/// The resources by name and by first register. Neither need be unique.
#[derive(Default)]
struct Index {
    by_name: FxHashMap<String, Vec<usize>>,
    by_register: BTreeMap<Register, Vec<usize>>,
}

impl Index {
    fn new(all: &[Move]) -> Self {
        let mut index = Self::default();
        for (at, it) in all.iter().enumerate() {
            if !it.name.is_empty() {
                index.by_name.entry(it.name.clone()).or_default().push(at);
            }
            if it.old.is_allocated() {
                index.by_register.entry(it.from()).or_default().push(at);
            }
        }
        index
    }

    fn find(&self, all: &[Move], request: &Rebind) -> Result<Vec<usize>> {
        let name = &request.resource;
        let Some(named) = self.by_name.get(name) else {
            let found = name.parse().ok().and_then(|at| self.by_register.get(&at));
            return found.cloned().ok_or_else(|| unknown(all, name));
        };
        let fits = |&at: &usize| all[at].ty.register_class() == request.to.class;
        match named.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
            // Placing it will say what is wrong with the class.
            [] => Ok(named[..1].to_vec()),
            [only] => Ok(vec![only]),
            [first, second, ..] => bail!(Request:
                "the resources at {} and {} are both named {name}; name one by its register",
                all[first].from(),
                all[second].from()
            ),
        }
    }
}

fn unknown(all: &[Move], name: &str) -> dxil_base::Error {
    let problem = match name.parse::<Register>() {
        Ok(register) => format!("no resource starts at {register}"),
        Err(_) => format!("no resource is named {name}"),
    };
    let entry = |it: &Move| match it.name.as_str() {
        "" => it.from().to_string(),
        name => name.to_owned(),
    };
    let mut list: Vec<_> = all.iter().take(MOST_LISTED).map(entry).collect();
    if all.len() > MOST_LISTED {
        list.push(format!("and {} more", all.len() - MOST_LISTED));
    }
    let list = list.join(", ");
    match all {
        [] => error!(Request: "{problem}: the shader has none"),
        _ if all.iter().all(|it| it.name.is_empty()) => {
            error!(Request: "{problem}: names are stripped, so use the register; there are {list}")
        }
        _ => error!(Request: "{problem}; there are {list}"),
    }
}

fn place(resource: &mut Move, to: Register) -> Result<()> {
    let (label, class) = (resource.label(), resource.ty.register_class());
    if to.class != class {
        let letter = resource.from().letter();
        bail!(Request: "{label} cannot go to {to}, a register of the wrong class: {class}s take {letter}");
    }
    if std::mem::replace(&mut resource.is_requested, true) {
        bail!(Request: "{label} is moved twice, to {} and to {to}", resource.to());
    }
    (resource.new.space, resource.new.lower_bound) = (to.space, to.number);
    // The highest register and the highest space both mean that none has been chosen.
    let length = match resource.old.size {
        Binding::UNBOUNDED => 1,
        size => size.max(1),
    };
    if to.space == u32::MAX || to.number.checked_add(length).is_none() {
        bail!(Request:
            "{} would pass the last register or space",
            resource.placed()
        );
    }
    Ok(())
}

/// Outside a library, code and PSV0 know a resource by its register, so two that share one must
/// not part.
fn check_aliases(all: &[Move]) -> Result<()> {
    if let Some((first, second)) = overlap_of_strangers(all, |it| it.old) {
        let (shared, first, second) = (second.from(), first.label(), second.label());
        bail!(Request: "{first} and {second} share {shared}, and can only move together");
    }
    Ok(())
}

/// Refuses an overlap that the moves make. A library's resources may have overlapped all along,
/// and still may if they stay, or move as one.
fn check_overlaps(all: &[Move]) -> Result<()> {
    let (moved, other) = match overlap_of_strangers(all, |it| it.new) {
        None => return Ok(()),
        Some((first, second)) if second.is_change() => (second, first),
        Some(pair) => pair,
    };
    bail!(Request: "{} would overlap {}", moved.placed(), other.placed())
}

/// Two resources that share a register where `binding` has them, and that do not move as one.
fn overlap_of_strangers(all: &[Move], binding: fn(&Move) -> Binding) -> Option<(&Move, &Move)> {
    let mut sorted: Vec<_> = all.iter().filter(|it| binding(it).is_allocated()).collect();
    sorted.sort_by_key(|it| it.first(binding(it)));
    let space = |it: &Move| (it.ty.register_class(), binding(it).space);
    // Of the resources so far, the one that reaches furthest. All that reach the next one move as
    // it does, or they would have been found.
    let mut furthest: Option<&Move> = None;
    for next in sorted {
        let before = furthest.filter(|before| space(before) == space(next));
        if let Some(before) = before
            && binding(before).upper_bound() >= binding(next).lower_bound
            && !before.moves_with(next)
        {
            return Some((before, next));
        }
        if before.is_none_or(|it| binding(next).upper_bound() > binding(it).upper_bound()) {
            furthest = Some(next);
        }
    }
    None
}
