//! `--sizes`: one table for all the files.

use std::path::PathBuf;

use dxil_container::sizes::Sizes;
use dxil_tools::{Opened, Report, Run};
use serde_json::json;

/// Prints the table, and returns how many shaders there were.
pub fn print(paths: &[PathBuf], as_json: bool, run: &mut Run) -> usize {
    run.take_legacy_bytecode();
    let entries = run.entries(paths);
    let measure = |Opened { entry, file, .. }: Opened, report: &mut Report| {
        let sizes = file.and_then(|file| {
            let input = file.input().map_err(|fault| file.locate(fault))?;
            Ok(Sizes::of(&input))
        });
        sizes
            .map_err(|fault| report.error(&entry.path, fault))
            .unwrap_or_default()
    };
    let mut sizes = Sizes::default();
    let shaders = run.each_shader(&entries, measure, |one| sizes.add(&one));
    run.print(|report| match as_json {
        true => report.json_line(&to_json(&sizes)),
        false if sizes.total().shaders > 0 => sizes.write(&mut report.out),
        false => {}
    });
    shaders
}

fn to_json(sizes: &Sizes) -> serde_json::Value {
    let parts = sizes.parts().into_iter();
    let parts = parts.map(
        |(tag, sum)| json!({ "tag": tag.to_string(), "shaders": sum.shaders, "bytes": sum.bytes }),
    );
    json!({
        "shaders": sizes.total().shaders,
        "bytes": sizes.total().bytes,
        "parts": parts.collect::<Vec<_>>(),
        "bare_bitcode": sizes.bare_bitcode().bytes,
        "overhead": sizes.overhead(),
    })
}
