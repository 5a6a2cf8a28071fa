//! Where each variable is declared: as late and as deep as all its mentions allow.

use crate::flow::{Code, Statement};
use crate::graph::NodeId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A statement, by its address.
type Key = *const Statement;

#[derive(Default)]
pub struct Declarations {
    before: FxHashMap<Key, SmallVec<[NodeId; 2]>>,
    /// The counters that nothing mentions after their `for`.
    counters: FxHashMap<Key, NodeId>,
}

/// Statements are timed in the order of their text.
struct Mentions {
    first: u32,
    last: u32,
    home: Key,
}

struct Finder<'a> {
    code: &'a Code,
    time: u32,
    /// The sequences around the current statement, each with its statements so far.
    open: Vec<Vec<(u32, Key)>>,
    variables: FxHashMap<NodeId, Mentions>,
    /// Each `for` with its counter, and the time of the last statement in it.
    loops: Vec<(Key, NodeId, u32)>,
}

impl Declarations {
    pub fn new(code: &Code, statements: &[Statement]) -> Self {
        let mut finder = Finder {
            code,
            time: 0,
            open: Vec::new(),
            variables: FxHashMap::default(),
            loops: Vec::new(),
        };
        finder.sequence(statements);
        let mut result = Self::default();
        for (key, counter, end) in finder.loops {
            if finder
                .variables
                .get(&counter)
                .is_some_and(|mentions| mentions.home == key && mentions.last <= end)
            {
                finder.variables.remove(&counter);
                result.counters.insert(key, counter);
            }
        }
        let is_used = |variable: NodeId, mentions: &Mentions| {
            mentions.last > mentions.first
                || code.graph[variable].op != crate::graph::Op::Variable
                || !code.graph[variable].args.is_empty()
        };
        let mut variables: Vec<_> = finder
            .variables
            .into_iter()
            .filter(|(variable, mentions)| is_used(*variable, mentions))
            .collect();
        variables.sort_unstable_by_key(|(variable, mentions)| (mentions.first, *variable));
        for (variable, mentions) in variables {
            result
                .before
                .entry(mentions.home)
                .or_default()
                .push(variable);
        }
        result
    }

    pub fn before(&self, statement: &Statement) -> SmallVec<[NodeId; 2]> {
        self.before
            .get(&std::ptr::from_ref(statement))
            .cloned()
            .unwrap_or_default()
    }

    pub fn counter_of(&self, statement: &Statement) -> Option<NodeId> {
        self.counters.get(&std::ptr::from_ref(statement)).copied()
    }
}

impl Finder<'_> {
    fn sequence(&mut self, statements: &[Statement]) {
        self.open.push(Vec::with_capacity(statements.len()));
        for statement in statements {
            self.time += 1;
            let (time, key) = (self.time, std::ptr::from_ref(statement));
            self.open
                .last_mut()
                .into_iter()
                .for_each(|sequence| sequence.push((time, key)));
            if let Statement::Declare(variable) = statement {
                self.mention(*variable);
            }
            statement
                .targets()
                .into_iter()
                .for_each(|variable| self.mention(variable));
            for expression in statement.expressions() {
                self.code
                    .visit_variables(expression, &mut |variable| self.mention(variable));
            }
            statement
                .sequences()
                .into_iter()
                .for_each(|inner| self.sequence(inner));
            if let Statement::Loop(repetition) = statement {
                self.loops.extend(
                    repetition
                        .start
                        .map(|(counter, _)| (key, counter, self.time)),
                );
            }
        }
        self.open.pop();
    }

    fn mention(&mut self, variable: NodeId) {
        let mentions = self.variables.entry(variable).or_insert(Mentions {
            first: self.time,
            last: self.time,
            home: std::ptr::null(),
        });
        let had_begun = |sequence: &Vec<(u32, Key)>| {
            sequence
                .first()
                .is_some_and(|&(time, _)| time <= mentions.first)
        };
        let around_all = &self.open[self.open.partition_point(had_begun).saturating_sub(1)];
        let holder = around_all
            .partition_point(|&(time, _)| time <= mentions.first)
            .saturating_sub(1);
        (mentions.last, mentions.home) = (self.time, around_all[holder].1);
    }
}
