//! Control flow as a Graphviz graph: a box for each block, and a frame around each loop.
//!
//! It is for people to look at, and its style may change in any release.

mod label;

use crate::{Program, Shader, listing, unmangled};
use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};
use dxil_bitcode::analysis::{Cfg, LoopId, Loops, TripCount};
use dxil_bitcode::ir::{BlockId, Body, Op, Value};
use dxil_bitcode::text::{FunctionPrinter, Printer, Style};
use label::put_escaped;
use std::collections::BTreeMap;

const START: &str = r##"digraph shader {
  graph [fontname="Helvetica-Bold", fontsize=13, labeljust=l, ranksep=0.4]
  node [shape=box, style=filled, fillcolor=white, fontname=Courier, fontsize=10, margin="0.12,0.06"]
  edge [fontname=Helvetica, fontsize=10]
"##;

/// The fills of loops, which alternate so that one inside another stands out.
const LOOP_FILLS: [&str; 2] = ["#e3eefa", "#c5dbf3"];
const LOOP_COLOUR: &str = "#1f5fa8";

/// The most values of a `switch` that one edge lists.
const CASES_SHOWN: usize = 6;

/// Appends one graph in the DOT language, of every function that has a body, or only of those
/// [of one name](Program::functions_named). Values and blocks have the listing's names.
pub fn write(shader: &Shader<'_>, function: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
    let program = listing::listed(shader)?;
    let module = program.module();
    let functions = match function {
        Some(name) => program.functions_named(name)?,
        None => module.bodies().map(|(id, _)| id).collect(),
    };
    let mut style = Style::default();
    style.without_debug = true;
    let printer = Printer::with_style(module, &style);
    out.put(START);
    for printer in functions.into_iter().filter_map(|id| printer.function(id)) {
        Graph::new(program, &printer).write(out)?;
    }
    out.put("}\n");
    Ok(())
}

/// One function's part of the graph.
struct Graph<'a> {
    program: &'a Program,
    printer: &'a FunctionPrinter<'a>,
    body: &'a Body,
    cfg: Cfg,
    loops: Loops,
}

/// What stands directly in a function or loop.
#[derive(Clone, Copy)]
enum Item {
    Block(BlockId),
    Loop(LoopId),
    EndOfLoop,
}

impl<'a> Graph<'a> {
    fn new(program: &'a Program, printer: &'a FunctionPrinter<'a>) -> Self {
        let (module, body) = (program.module(), printer.body());
        let cfg = Cfg::new(module, body);
        Self {
            program,
            printer,
            body,
            loops: Loops::new(module, body, &cfg),
            cfg,
        }
    }

    fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        let (module, function) = (self.program.module(), self.printer.id());
        put!(
            out,
            "  subgraph cluster_f{} {{\n    label=\"",
            function.index()
        );
        put_escaped(out, unmangled(module.name(function)));
        out.put("\"; color=gray60\n");
        self.write_blocks(out)?;
        for block in self.body.block_ids() {
            self.write_edges(block, out);
            OUTPUT_SIZE.check(out.len())?;
        }
        out.put("  }\n");
        Ok(())
    }

    /// Loops can nest as deep as there are blocks, so this keeps a stack and does not indent.
    fn write_blocks(&self, out: &mut Vec<u8>) -> Result<()> {
        let (mut pending, mut inside) = (Vec::new(), vec![Vec::new(); self.loops.len()]);
        let mut place = |around: Option<LoopId>, item| match around {
            Some(id) => inside[id.index()].push(item),
            None => pending.push(item),
        };
        for block in self.body.block_ids().into_iter().rev() {
            place(self.loops.innermost(block), Item::Block(block));
            if let Some(id) = self.loops.headed_by(block) {
                place(self.loops[id].parent, Item::Loop(id));
            }
        }
        let trip_counts = (self.loops).trip_counts(self.program.module(), self.body, &self.cfg);
        while let Some(item) = pending.pop() {
            match item {
                Item::Block(block) => self.write_block(block, out),
                Item::Loop(id) => {
                    self.open_loop(id, trip_counts[id.index()], out);
                    pending.push(Item::EndOfLoop);
                    pending.append(&mut inside[id.index()]);
                }
                Item::EndOfLoop => _ = out.put("    }\n"),
            }
            OUTPUT_SIZE.check(out.len())?;
        }
        Ok(())
    }

    fn open_loop(&self, id: LoopId, trips: Option<TripCount>, out: &mut Vec<u8>) {
        let function = self.printer.id().index();
        put!(
            out,
            "    subgraph cluster_f{function}_loop{} {{\n",
            id.index()
        );
        out.put("    label=\"loop");
        if let Some(trips) = trips {
            let bound = if trips.is_exact { "" } else { "at most " };
            let times = if trips.count == 1 { "time" } else { "times" };
            put!(out, ", {bound}{} {times}", trips.count);
        }
        let fill = LOOP_FILLS[(self.loops[id].depth as usize - 1) % LOOP_FILLS.len()];
        put!(out, "\"; style=\"rounded,filled\"; fillcolor=\"{fill}\"; ");
        put!(
            out,
            "color=\"{LOOP_COLOUR}\"; fontcolor=\"{LOOP_COLOUR}\"\n"
        );
    }

    fn put_node(&self, block: BlockId, out: &mut Vec<u8>) {
        put!(out, "f{}_b{}", self.printer.id().index(), block.index());
    }

    fn write_block(&self, block: BlockId, out: &mut Vec<u8>) {
        self.put_node(block, out.put("    "));
        label::put_block(self.program, self.printer, block, out.put(" [label=\""));
        out.put(match () {
            () if !self.cfg.is_reachable(block) => "\", style=dashed, fontcolor=gray40]\n",
            () if self.loops.headed_by(block).is_some() => "\", penwidth=2]\n",
            () => "\"]\n",
        });
    }

    /// One edge for each block that `from` branches to.
    fn write_edges(&self, from: BlockId, out: &mut Vec<u8>) {
        for (to, conditions) in self.conditions(from) {
            let is_own_loop = |id| self.loops.contains(id, from);
            let goes_back = self.loops.headed_by(to).is_some_and(is_own_loop);
            // Graphviz puts an edge's first node higher, and a loop should start at its top.
            let (upper, lower) = if goes_back { (to, from) } else { (from, to) };
            self.put_node(upper, out.put("    "));
            self.put_node(lower, out.put(" -> "));
            let shown = &conditions[..conditions.len().min(CASES_SHOWN)];
            let more = if shown.len() < conditions.len() {
                ", ..."
            } else {
                ""
            };
            put!(out, " [label=\" {}{more}\"", shown.join(", "));
            if goes_back {
                put!(out, ", dir=back, color=\"{LOOP_COLOUR}\", penwidth=2.5");
            }
            out.put("]\n");
        }
    }

    /// By successor, the outcomes of a block's terminator that lead there.
    fn conditions(&self, from: BlockId) -> BTreeMap<BlockId, Vec<String>> {
        let (module, terminator) = (self.program.module(), self.body.terminator(from));
        let operands = &module[terminator.operands];
        let mut conditions = BTreeMap::<_, Vec<_>>::new();
        for (position, operand) in operands.iter().enumerate() {
            let Value::Block(to) = *operand else {
                continue;
            };
            let condition = match (terminator.op, position) {
                (Op::Branch, 1) => Some("true".into()),
                (Op::Branch, 2) => Some("false".into()),
                (Op::Switch, 1) => Some("default".into()),
                (Op::Switch, _) => module
                    .signed_integer(operands[position - 1])
                    .map(|case| case.to_string()),
                _ => None,
            };
            conditions.entry(to).or_default().extend(condition);
        }
        conditions
    }
}
