//! The model as a JSON document, and that document's schema.

use super::Reflection;
use schemars::generate::SchemaSettings;

/// The `format` of the JSON that this release writes. A new field does not change it.
const FORMAT: u32 = 1;

/// One line of `dxil-dump --json`: a file and its reflection.
#[derive(Clone, Copy, Debug, serde::Serialize, schemars::JsonSchema)]
#[schemars(title = "dxil-dump --json")]
pub struct Document<'a> {
    /// The file's path, as it was given or found.
    file: &'a str,
    /// The version of this format. A new field does not change it.
    format: u32,
    #[serde(flatten)]
    reflection: &'a Reflection,
}

impl<'a> Document<'a> {
    /// What to serialize for a file.
    pub fn new(file: &'a str, reflection: &'a Reflection) -> Self {
        Self {
            file,
            format: FORMAT,
            reflection,
        }
    }

    /// The JSON Schema that every document fits.
    pub fn schema() -> String {
        let generator = SchemaSettings::draft2020_12()
            .for_serialize()
            .into_generator();
        format!(
            "{:#}\n",
            generator.into_root_schema_for::<Self>().as_value()
        )
    }
}
