//! Running a program, and finding the fixtures.

use std::{
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// What a program did.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Outcome {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.text(), self.stderr);
        self
    }

    /// Asserts that each of the words is in one stream or the other.
    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        let said = self.text() + &self.stderr;
        for word in words {
            assert!(said.contains(word), "{word:?} is not in:\n{said}");
        }
        self
    }

    /// Standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// Standard output as lines of JSON.
    pub fn json(&self) -> Vec<serde_json::Value> {
        let parse = |line| serde_json::from_str(line).unwrap();
        self.text().lines().map(parse).collect()
    }
}

/// One of the programs, such as `dxil-dump`, set to run in `fixtures/`.
pub fn command(program: &str) -> Command {
    let dump = Path::new(env!("CARGO_BIN_EXE_dxil-dump"));
    let mut command = Command::new(dump.with_file_name(program));
    command.current_dir(fixture("")).env_remove("NO_COLOR");
    command
}

/// Runs a program in `fixtures/`, so that a fixture's name is its path.
pub fn run<A: AsRef<OsStr>>(program: &str, arguments: impl IntoIterator<Item = A>) -> Outcome {
    feed(command(program).args(arguments), b"")
}

/// Runs a command with `input` on its standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> Outcome {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!stderr.contains("panicked at"), "{stderr}");
    Outcome {
        status: output.status.code().expect("ended by a signal"),
        stdout: output.stdout,
        stderr,
    }
}

/// The path of a file in `fixtures/`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).join(name)
}

/// The bytes of a file in `fixtures/`.
pub fn read(name: impl AsRef<Path>) -> Vec<u8> {
    fs::read(fixture("").join(name)).unwrap()
}

/// The names of the files at the top of `fixtures/` that have this extension, sorted.
pub fn fixtures(extension: &str) -> Vec<String> {
    let names = fs::read_dir(fixture("")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let suffix = format!(".{extension}");
    let mut names: Vec<_> = names.filter(|name| name.ends_with(&suffix)).collect();
    assert!(!names.is_empty(), "no fixture ends in {suffix}");
    names.sort();
    names
}

/// Compares our own output with a file in `tests/snapshots/`, or with `BLESS=1` rewrites the file.
#[track_caller]
pub fn snapshot(name: &str, output: impl AsRef<[u8]>) {
    let path = fixture("../tests/snapshots").join(name);
    if std::env::var_os("BLESS").is_some() {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &output).unwrap();
    }
    let expected = fs::read(&path).unwrap_or_default();
    same_text(name, output.as_ref(), &expected);
}

/// Asserts that two texts are the same bytes, and shows only the first line that is not.
#[track_caller]
pub fn same_text(name: &str, found: &[u8], expected: &[u8]) {
    let [found_text, expected_text] = [found, expected].map(String::from_utf8_lossy);
    for (number, (found, expected)) in (1..).zip(found_text.lines().zip(expected_text.lines())) {
        assert_eq!(found, expected, "{name}, line {number}");
    }
    assert!(
        found == expected,
        "{name}: {} bytes, not {}",
        found.len(),
        expected.len()
    );
}

/// A directory that is removed afterwards.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of `name` in it, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file in it, and returns its path.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }
}
