//! The command line, with its wildcards expanded where no shell has done that.

use std::{
    env,
    ffi::{OsStr, OsString},
};

use glob::MatchOptions;

/// The options whose values are patterns for us to match. Expanded, one would shrink to the names in
/// the current directory, and a gate would pass over every other file.
const TAKE_PATTERNS: [&str; 2] = ["--include", "--exclude"];

pub(crate) fn arguments() -> Vec<OsString> {
    if !cfg!(windows) {
        return env::args_os().collect();
    }
    let (mut arguments, mut is_pattern) = (Vec::new(), false);
    for argument in env::args_os() {
        let paths = if is_pattern {
            Vec::new()
        } else {
            matching_paths(&argument)
        };
        is_pattern = TAKE_PATTERNS.iter().any(|&option| argument == option);
        match paths.is_empty() {
            true => arguments.push(argument),
            false => arguments.extend(paths),
        }
    }
    arguments
}

/// None if the argument has no wildcard, or a folder cannot be listed. It then stays as it is, and
/// is reported as a file that is not there.
fn matching_paths(argument: &OsStr) -> Vec<OsString> {
    let has_wildcard = |text: &&str| text.trim_start_matches(r"\\?\").contains(['*', '?']);
    let Some(pattern) = argument.to_str().filter(has_wildcard) else {
        return Vec::new();
    };
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };
    // Square brackets are ordinary letters of a name on Windows.
    let paths = glob::glob_with(&pattern.replace('[', "[[]"), options);
    let paths = paths
        .into_iter()
        .flatten()
        .map(|path| path.map(OsString::from));
    paths.collect::<Result<_, _>>().unwrap_or_default()
}
