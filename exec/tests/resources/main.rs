//! Resources, and the pipeline file that describes them. No shader is run here.

mod fields;
mod file;
mod results;
mod textures;

use dxil_exec::Result;
use dxil_exec::pipeline::Pipeline;

const HEADER: &str = "Shaders: [{ Stage: Compute, Entry: main }]\n";

/// Reads a compute pipeline that names no file. `rest` starts on line 2.
fn parse(rest: &str) -> Result<Pipeline> {
    Pipeline::parse(format!("{HEADER}{rest}").as_bytes(), |_| unreachable!())
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn bytes<'a>(pipeline: &'a Pipeline, name: &str) -> &'a [u8] {
    pipeline.buffer(name).unwrap().parts().next().unwrap()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u32::from_le_bytes).collect()
}
