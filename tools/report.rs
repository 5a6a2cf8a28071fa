//! What one piece of work has to say, held until its turn to be printed.

use std::{
    fmt::Display,
    io::{self, Write},
    num::NonZeroUsize,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use anstyle::Style;
use dxil_base::{
    limits::OUTPUT_SIZE,
    text::{Put, printable},
};
use serde::Serialize;

use crate::ordered::count_of_jobs;

/// Output is gathered into writes of about this size.
pub(crate) const WRITE_SIZE: usize = 1 << 16;

/// How a run went. The worst status of any file is the exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing to report.
    #[default]
    Fine = 0,
    /// The answer is no: different, invalid or not reproduced.
    Finding = 1,
    /// There is no answer: bad usage, or a file that cannot be read.
    Trouble = 2,
}

/// Output, messages and a status.
///
/// Colour is kept beside the text and not in it, so that every control character in
/// [`out`](Self::out) can be escaped on its way to a terminal.
#[derive(Debug, Default)]
pub struct Report {
    /// For standard output.
    pub out: Vec<u8>,
    pub(crate) styles: Vec<(Range<usize>, Style)>,
    pub(crate) messages: Vec<Message>,
    pub(crate) status: Status,
    /// The length of the separator that the output starts with.
    pub(crate) separator: usize,
    coloured: bool,
    /// Whether this is the run's only report, and its bytes go to standard output as they are.
    pub(crate) is_direct: bool,
    /// The threads that this piece of work has to itself; by default, one for each core.
    pub(crate) jobs: Option<NonZeroUsize>,
}

/// A line for standard error.
#[derive(Debug)]
pub(crate) struct Message {
    /// How much output came before it.
    pub after: usize,
    pub kind: MessageKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum MessageKind {
    Error,
    Warning,
    Note,
}

impl Report {
    pub(crate) fn new(coloured: bool) -> Self {
        Self {
            coloured,
            ..Self::default()
        }
    }

    pub(crate) fn clear(&mut self) {
        self.truncate(0);
        self.styles.clear();
        self.messages.clear();
        self.status = Status::Fine;
    }

    /// Whether styles will be shown, and so are worth working out.
    pub fn coloured(&self) -> bool {
        self.coloured
    }

    /// A function that counts the threads which this piece of work may use. Counting the cores
    /// reads files, so it waits until somebody asks.
    pub fn threads(&self) -> impl Fn() -> usize + use<> {
        let jobs = self.jobs;
        move || count_of_jobs(jobs)
    }

    /// A function that may print and empty [`out`](Self::out) as it grows, so that a long text
    /// need not be held whole. What has been printed cannot be taken back.
    pub fn spiller(&self) -> impl FnMut(&mut Vec<u8>) + use<> {
        let may_spill = self.is_direct && self.out.is_empty() && self.messages.is_empty();
        // After this much the text stays in the buffer, where its own limit can end it.
        let mut room = if may_spill { OUTPUT_SIZE.max } else { 0 };
        move |out| {
            if (WRITE_SIZE..room).contains(&out.len()) {
                // The console meets a failure again with the rest, and reports it.
                room = io::stdout().write_all(out).map_or(0, |()| room - out.len());
                out.clear();
            }
        }
    }

    /// Takes back the output from `length` on.
    pub fn truncate(&mut self, length: usize) {
        self.out.truncate(length);
        self.separator = self.separator.min(length);
        while self
            .styles
            .pop_if(|(range, _)| range.end > length)
            .is_some()
        {}
    }

    /// Gives a style to a range of [`out`](Self::out). Ranges must come in order; where one
    /// overlaps the one before, that one keeps its style.
    pub fn paint(&mut self, range: Range<usize>, style: Style) {
        if self.coloured {
            self.styles.push((range, style));
        }
    }

    /// Appends text in a style.
    pub fn styled(&mut self, style: Style, text: impl AsRef<[u8]>) -> &mut Self {
        let start = self.out.len();
        self.out.put(text);
        self.paint(start..self.out.len(), style);
        self
    }

    /// Appends what goes before an item of a list that spans reports. The run's first is left out.
    pub fn separator(&mut self, separator: &str) {
        if self.out.is_empty() {
            self.separator = separator.len();
        }
        self.out.put(separator);
    }

    /// Appends a value as one line of JSON.
    pub fn json_line(&mut self, value: &impl Serialize) {
        let start = self.out.len();
        match serde_json::to_writer(&mut self.out, value) {
            Ok(()) => self.out.push(b'\n'),
            Err(error) => {
                self.truncate(start);
                self.trouble(error);
            }
        }
    }

    /// The worst status that has been reported here.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Says what is wrong with a file, on standard error, and makes the exit status 2.
    pub fn error(&mut self, file: &Path, what: impl Display) {
        self.trouble(about(file, what));
    }

    /// As [`error`](Self::error), for trouble that belongs to no one file.
    pub fn trouble(&mut self, what: impl Display) {
        self.raise(Status::Trouble);
        self.say(MessageKind::Error, what);
    }

    /// As [`error`](Self::error), where the cause is a finding, so that the exit status is 1.
    pub fn refusal(&mut self, file: &Path, what: impl Display) {
        self.raise(Status::Finding);
        self.say(MessageKind::Error, about(file, what));
    }

    /// Warns about a file, on standard error.
    pub fn warning(&mut self, file: &Path, what: impl Display) {
        self.say(MessageKind::Warning, about(file, what));
    }

    /// Writes a plain line, such as a summary, to standard error.
    pub fn note(&mut self, what: impl Display) {
        self.say(MessageKind::Note, what);
    }

    /// Calls `work`. A bug that one file meets must not lose the answers for the others.
    pub(crate) fn surviving<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let start = self.out.len();
        let value = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if value.is_none() {
            self.truncate(start);
            self.trouble("a bug in dxil-tools stopped the work on one file");
        }
        value
    }

    fn say(&mut self, kind: MessageKind, what: impl Display) {
        self.messages.push(Message {
            after: self.out.len(),
            kind,
            text: what.to_string(),
        });
    }
}

fn about(file: &Path, what: impl Display) -> String {
    let name = printable(file.as_os_str().as_encoded_bytes());
    format!("{name}: {what}")
}
