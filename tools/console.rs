//! Standard output and standard error. A pipe gets exact bytes; a terminal gets colour, progress
//! and no control character of anyone else's.

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    ops::Range,
    time::{Duration, Instant},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use dxil_base::put;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::{Message, MessageKind, Report, Status, WRITE_SIZE};

/// A run that has lasted this long gets a progress bar.
const LONG_RUN: Duration = Duration::from_millis(700);

pub(crate) struct Console {
    stdout: BufWriter<Box<dyn Write + Send>>,
    colour_choice: ColorChoice,
    pub coloured: bool,
    /// Whether output is for a person's eyes. Colour forced into a pipe is on its way to a pager.
    pub for_display: bool,
    progress: Progress,
    /// Whether a report has begun with a separator yet.
    in_list: bool,
    pub status: Status,
}

enum Progress {
    None,
    Waiting {
        since: Instant,
        total: usize,
        unit: &'static str,
    },
    Shown(ProgressBar),
}

impl Console {
    pub fn new(choice: clap::ColorChoice) -> Self {
        let colour_choice = match choice {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        let terminal = io::stdout().is_terminal();
        let coloured = match colour_choice {
            ColorChoice::Auto => {
                terminal && AutoStream::choice(&io::stdout()) != ColorChoice::Never
            }
            choice => choice != ColorChoice::Never,
        };
        let stdout: Box<dyn Write + Send> = if coloured {
            Box::new(AutoStream::always(io::stdout()))
        } else {
            Box::new(io::stdout())
        };
        Self {
            stdout: BufWriter::with_capacity(WRITE_SIZE, stdout),
            colour_choice,
            coloured,
            for_display: terminal || coloured,
            progress: Progress::None,
            in_list: false,
            status: Status::Fine,
        }
    }

    pub fn write(&mut self, report: &Report) {
        self.status = self.status.max(report.status);
        let seen = !report.messages.is_empty() || self.for_display && !report.out.is_empty();
        match &self.progress {
            Progress::Shown(bar) if seen => bar.clone().suspend(|| self.write_in_order(report)),
            _ => self.write_in_order(report),
        }
    }

    pub fn flush(&mut self) {
        let result = self.stdout.flush();
        self.check(result);
    }

    fn write_in_order(&mut self, report: &Report) {
        let mut written = if self.in_list { 0 } else { report.separator };
        self.in_list |= report.separator > 0;
        for message in &report.messages {
            let end = message.after.clamp(written, report.out.len());
            self.write_range(report, written..end);
            self.flush();
            self.say(message);
            written = end;
        }
        self.write_range(report, written..report.out.len());
    }

    fn write_range(&mut self, report: &Report, range: Range<usize>) {
        let result = match self.for_display {
            true => write_for_display(report, range, &mut self.stdout),
            false => self.stdout.write_all(&report.out[range]),
        };
        self.check(result);
    }

    fn say(&self, message: &Message) {
        let mut line = Vec::new();
        let (red, yellow) = (AnsiColor::Red.on_default(), AnsiColor::Yellow.on_default());
        match message.kind {
            MessageKind::Error => put!(line, "{0}error:{0:#} ", red.bold()),
            MessageKind::Warning => put!(line, "{0}warning:{0:#} ", yellow.bold()),
            MessageKind::Note => {}
        }
        // There is nowhere left to report a failure of standard error.
        let _ = escape_controls(&mut line, message.text.as_bytes());
        line.push(b'\n');
        let _ = AutoStream::new(io::stderr(), self.colour_choice).write_all(&line);
    }

    /// When standard output fails, the work goes on without it: the exit status is an answer too,
    /// and must cover every file.
    fn check(&mut self, result: io::Result<()>) {
        let Err(error) = result else { return };
        let failed = std::mem::replace(&mut self.stdout, BufWriter::new(Box::new(io::sink())));
        drop(failed.into_parts());
        if error.kind() != io::ErrorKind::BrokenPipe {
            self.status = Status::Trouble;
            self.say(&Message {
                after: 0,
                kind: MessageKind::Error,
                text: format!("cannot write to standard output: {error}"),
            });
        }
    }

    /// Does nothing while progress is being shown.
    pub fn start_progress(&mut self, total: usize, unit: &'static str) {
        if total > 1 && matches!(self.progress, Progress::None) && io::stderr().is_terminal() {
            let since = Instant::now();
            self.progress = Progress::Waiting { since, total, unit };
        }
    }

    pub fn set_progress(&mut self, done: usize) {
        match &self.progress {
            Progress::Waiting { since, total, unit } if since.elapsed() >= LONG_RUN => {
                let style =
                    ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
                let bar = ProgressBar::new(*total as u64)
                    .with_style(style.expect("the template is well formed"))
                    .with_message(*unit)
                    .with_position(done as u64);
                self.progress = Progress::Shown(bar);
            }
            Progress::Shown(bar) => bar.set_position(done as u64),
            _ => {}
        }
    }

    pub fn end_progress(&mut self) {
        if let Progress::Shown(bar) = std::mem::replace(&mut self.progress, Progress::None) {
            bar.finish_and_clear();
        }
    }
}

/// Writes a range of a report's output with its styles applied and its control characters escaped.
fn write_for_display(
    report: &Report,
    range: Range<usize>,
    shown: &mut impl Write,
) -> io::Result<()> {
    let mut at = range.start;
    let before = |(styled, _): &(Range<usize>, Style)| styled.end <= range.start;
    for (styled, style) in &report.styles[report.styles.partition_point(before)..] {
        let (start, end) = (styled.start.max(at), styled.end.min(range.end));
        if start >= range.end {
            break;
        }
        if start < end {
            escape_controls(shown, &report.out[at..start])?;
            write!(shown, "{style}")?;
            escape_controls(shown, &report.out[start..end])?;
            write!(shown, "{style:#}")?;
            at = end;
        }
    }
    escape_controls(shown, &report.out[at..range.end])?;
    shown.flush()
}

/// Writes text that a terminal can only show. The escapes for control characters are JSON's, so
/// JSON stays JSON.
fn escape_controls(shown: &mut impl Write, text: &[u8]) -> io::Result<()> {
    for chunk in text.utf8_chunks() {
        let valid = chunk.valid();
        let mut copied = 0;
        for (at, control) in valid.char_indices().filter(|(_, c)| c.is_control()) {
            if matches!(control, '\n' | '\t') || valid[at..].starts_with("\r\n") {
                continue;
            }
            shown.write_all(&valid.as_bytes()[copied..at])?;
            write!(shown, "\\u{:04x}", u32::from(control))?;
            copied = at + control.len_utf8();
        }
        shown.write_all(&valid.as_bytes()[copied..])?;
        for byte in chunk.invalid() {
            write!(shown, "\\x{byte:02x}")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use dxil_base::text::Put;

    use super::*;

    #[test]
    fn only_our_own_escapes_are_shown() {
        let mut report = Report::new(true);
        report.out.put(b"a\x1b[2J\r\n\xc2\x9b\x9b\r");
        report
            .styled(Style::new().bold(), "\u{e9}\x07")
            .out
            .put("z");
        let mut shown = Vec::new();
        write_for_display(&report, 0..report.out.len(), &mut shown).unwrap();
        let expected = "a\\u001b[2J\r\n\\u009b\\x9b\\u000d\x1b[1m\u{e9}\\u0007\x1b[0mz";
        assert_eq!(String::from_utf8(shown).unwrap(), expected);
    }
}
