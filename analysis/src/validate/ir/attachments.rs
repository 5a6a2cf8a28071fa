//! The metadata that instructions may carry.

use dxil_base::text::printable;
use dxil_bitcode::ir::{MetadataId, Module, Op};
use rustc_hash::FxHashMap;

use super::Site;
use crate::validate::context::fail;

const BRANCH: u64 = 1;
const FLATTEN: u64 = 2;
const FORCE_CASE: u64 = 5;

/// Checks one node, and gives the next of its chain, or what is wrong.
type Link = fn(&Module, MetadataId) -> Result<Option<MetadataId>, &'static str>;

/// The nodes that have been checked, so that each is checked once however many share it.
#[derive(Default)]
pub(super) struct Attachments {
    /// By kind and node, the node from which it was first reached.
    seen: FxHashMap<(usize, MetadataId), MetadataId>,
    /// By control flow hint, whether it has `forcecase`.
    hints: FxHashMap<MetadataId, bool>,
}

impl Attachments {
    #[inline]
    pub fn check(&mut self, site: &Site) {
        for &attachment in &site.module[site.instruction.attachments] {
            let (kind, node) = (attachment.kind, attachment.node);
            match site.module.kind_name(attachment) {
                b"dx.precise" | b"noalias" | b"alias.scope" | b"dbg" | b"range" => {}
                b"dx.controlflow.hints" => self.check_hint(site, node),
                b"dx.nonuniform" => check_nonuniform(site, node),
                b"llvm.loop" => self.check_chain(site, kind, node, loop_link),
                b"tbaa" => match site.module.node(node) {
                    // LLVM loads this old form as a tag of four operands.
                    Some(&[first, _, _]) if first.is_none_or(|it| !site.module[it].is_node()) => {
                        fail!(site, META_WELL_FORMED, "!tbaa must start with a type");
                    }
                    _ => self.check_chain(site, kind, node, alias_link),
                },
                other => fail!(
                    site,
                    META_USED,
                    "!{} means nothing in DXIL",
                    printable(other)
                ),
            }
        }
    }

    fn check_chain(&mut self, site: &Site, kind: usize, start: MetadataId, link: Link) {
        if self.seen.contains_key(&(kind, start)) {
            return;
        }
        let mut node = start;
        let fault = loop {
            match self.seen.insert((kind, node), start) {
                Some(earlier) if earlier == start => break "leads back to itself",
                Some(_) => return,
                None => match link(site.module, node) {
                    Ok(Some(next)) => node = next,
                    Ok(None) => return,
                    Err(fault) => break fault,
                },
            }
        };
        let name = &site.module[site.module.metadata_kinds[kind].name];
        fail!(
            site,
            META_WELL_FORMED,
            "a node of !{} {fault}",
            printable(name)
        );
    }

    fn check_hint(&mut self, site: &Site, node: MetadataId) {
        let op = site.instruction.op;
        if !op.is_terminator() {
            return fail!(
                site,
                META_CONTROL_FLOW_HINT_NOT_ON_CONTROL_FLOW,
                "the instruction has a control flow hint, and does not end its block"
            );
        }
        if *self
            .hints
            .entry(node)
            .or_insert_with(|| check_hint_values(site, node))
            && op != Op::Switch
        {
            fail!(
                site,
                META_FORCE_CASE_ON_SWITCH,
                "the instruction is hinted forcecase, and is no switch"
            );
        }
    }
}

/// Checks a control flow hint, and says whether it has `forcecase`.
fn check_hint_values(site: &Site, node: MetadataId) -> bool {
    let mut hints = 0;
    for operand in site.module.node(node).unwrap_or_default().iter().skip(2) {
        match operand.and_then(|it| site.module.metadata_integer(it)) {
            Some(hint @ (BRANCH | FLATTEN | FORCE_CASE)) => hints |= 1 << hint,
            Some(hint) => fail!(
                site,
                META_INVALID_CONTROL_FLOW_HINT,
                "the hint is {hint}, and must be {BRANCH} (branch), {FLATTEN} (flatten) or {FORCE_CASE} (forcecase)"
            ),
            None => fail!(
                site,
                META_WELL_FORMED,
                "a control flow hint must be an integer"
            ),
        }
    }
    let has = |hint: u64| hints >> hint & 1 != 0;
    if has(BRANCH) && has(FLATTEN) {
        fail!(
            site,
            META_BRANCH_FLATTEN,
            "the instruction is hinted both branch and flatten"
        );
    }
    has(FORCE_CASE)
}

/// The number in a node that must hold one and nothing else.
fn mark(site: &Site, kind: &str, node: MetadataId) -> Option<u64> {
    let number = match site.module.node(node) {
        Some(&[Some(only)]) => site.module.metadata_integer(only),
        _ => None,
    };
    if number.is_none() {
        fail!(site, META_WELL_FORMED, "!{kind} must hold one integer");
    }
    number
}

/// Whether the instruction is marked precise; it is a finding if the mark is malformed.
pub(super) fn is_precise(site: &Site) -> bool {
    let kind = "dx.precise";
    let node = site.module.attached(site.instruction.attachments, kind);
    let number = node.and_then(|node| mark(site, kind, node));
    if let Some(number @ 2..) = number {
        fail!(
            site,
            META_VALUE_RANGE,
            "!{kind} holds {number}, and must hold 0 or 1"
        );
    }
    number == Some(1)
}

fn check_nonuniform(site: &Site, node: MetadataId) {
    let kind = "dx.nonuniform";
    if !site.cx.is_library {
        fail!(site, META_USED, "!{kind} is only for libraries");
    }
    if !matches!(site.instruction.op, Op::GetElementPtr { .. }) {
        fail!(site, META_WELL_FORMED, "!{kind} is only for getelementptr");
    }
    if let Some(number) = mark(site, kind, node).filter(|&it| it != 1) {
        fail!(
            site,
            META_VALUE_RANGE,
            "!{kind} holds {number}, and must hold 1"
        );
    }
}

/// A type of `!tbaa` is a root's name, or has a parent and perhaps a flag.
fn alias_link(module: &Module, node: MetadataId) -> Result<Option<MetadataId>, &'static str> {
    let is_flag = |&flag: &Option<MetadataId>| {
        flag.and_then(|it| module.metadata_integer(it))
            .is_some_and(|it| it <= 1)
    };
    match *module.node(node).unwrap_or_default() {
        [Some(name)] if module.metadata_string(name).is_some() => Ok(None),
        [_, Some(parent), ref flag @ ..] if flag.len() <= 1 && flag.iter().all(is_flag) => {
            Ok(Some(parent))
        }
        _ => Err("must be a name alone, or have a parent and at most a 0 or 1 after that"),
    }
}

/// A loop's node names itself, and then at most one hint or another such node.
fn loop_link(module: &Module, node: MetadataId) -> Result<Option<MetadataId>, &'static str> {
    let hint = match *module.node(node).unwrap_or_default() {
        [Some(own)] if own == node => return Ok(None),
        [Some(own), Some(hint)] if own == node => hint,
        _ => return Err("must hold itself, and then one hint at most"),
    };
    let (name, count) = match *module.node(hint).unwrap_or_default() {
        [Some(own), ..] if own == hint => return Ok(Some(hint)),
        [Some(name)] => (module.metadata_string(name), None),
        [Some(name), count] => (module.metadata_string(name), count),
        _ => (None, None),
    };
    match (name, count.and_then(|it| module.metadata_integer(it))) {
        (Some(b"llvm.loop.unroll.full" | b"llvm.loop.unroll.disable"), _)
        | (Some(b"llvm.loop.unroll.count"), Some(_)) => Ok(None),
        _ => Err("has a hint other than llvm.loop.unroll.full, .disable, or .count with a number"),
    }
}
