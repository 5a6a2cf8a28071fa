//! Running a shader on a pipeline's buffers.

use dxil_base::{Result, bail};
use dxil_shader::Shader;

use super::Pipeline;
use super::keys::stage_name;
use crate::resource::{self, Launch};
use crate::{Executable, Host, Options, Outcome};

impl Pipeline {
    /// Runs a shader, and leaves what it wrote in the buffers, for [`check`](Self::check) to judge.
    /// An error lists every resource and input that is missing or mistyped. The shader is not
    /// validated.
    pub fn run(
        &mut self,
        shader: &Shader<'_>,
        options: &Options,
        host: &mut dyn Host,
    ) -> Result<Outcome> {
        let mut options = options.clone();
        options.entry.get_or_insert_with(|| self.entry.clone());
        let executable = Executable::new(shader, &options)?;
        if executable.stage() != self.stage {
            let [wanted, found] = [self.stage, executable.stage()].map(stage_name);
            bail!(Request: "Stage: the pipeline is for {wanted}, and the shader for {found}");
        }
        let launch = self.launch()?;
        let mut faults = missing_inputs(&executable, &launch);
        let mut bindings = self.bind(shader)?;
        if let Err(misfits) = resource::check(shader, &bindings) {
            faults.insert(0, misfits.to_string());
        }
        if !faults.is_empty() {
            bail!(Request: "{}", faults.join("\n"));
        }
        let outcome = executable.run_with(&mut bindings, &launch, host)?;
        self.store(&outcome.emitted)?;
        Ok(outcome)
    }
}

/// A system value that is not listed has a default.
fn missing_inputs(executable: &Executable, launch: &Launch) -> Vec<String> {
    let Launch::Invocations(invocations) = launch else {
        return Vec::new();
    };
    let is_listed = |input: &_| {
        invocations
            .iter()
            .take(1)
            .all(|it| it.inputs.contains_key(input))
    };
    let needed = executable.inputs().into_iter();
    needed
        .filter(|input| !input.is_system_value() && !is_listed(input))
        .map(|input| format!("{input}: the shader reads it, and it is not under Inputs"))
        .collect()
}
