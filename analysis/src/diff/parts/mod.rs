//! The parts of two containers. One that differs is a change, unless there is a reason why not.

mod psv;
mod rdat;
mod signature;
mod validity;

use super::{
    Behaviour, BehaviourVerdict, Change, Diff, Options, SIDES, Verdict,
    pairs::{Pair, Pairs},
    restated::Table,
};
use dxil_base::Result;
use dxil_container::{
    FourCc, Part,
    input::{Form, ShaderFile},
    psv::Psv,
    rdat::RuntimeData,
    root_signature::RootSignaturePart,
    signature::Signature,
};
use dxil_shader::{Shader, reflect::Reflection};

/// Why a difference in a part is harmless, once all that it states has been compared.
fn excuse(tag: FourCc) -> Option<&'static str> {
    Some(match tag {
        FourCc::DXIL => "only names, numbering, provenance or encoding",
        FourCc::ILDB | FourCc::ILDN | FourCc::SRCI | FourCc::PDBI => "debug information",
        FourCc::STAT | FourCc::RDEF => "reflection or statistics",
        FourCc::HASH => "the shader hash",
        FourCc::VERS => "the compiler's identity",
        FourCc::PRIV => "private data, which the runtime ignores",
        FourCc::SFI0 => "only features that are ignored",
        _ if is_for_runtime(tag) => "only names, order or encoding",
        _ => return None,
    })
}

/// Whether Direct3D reads a part.
fn is_for_runtime(tag: FourCc) -> bool {
    use FourCc as F;
    matches!(
        tag,
        F::DXIL | F::SFI0 | F::ISG1 | F::OSG1 | F::PSG1 | F::PSV0 | F::RDAT | F::RTS0
    )
}

pub(super) struct Parts<'a> {
    shaders: [&'a Shader<'a>; 2],
    reflections: &'a [Reflection; 2],
    /// Whether each is meant to be loaded by Direct3D, and so must have its parts.
    is_loadable: [bool; 2],
    /// Those that are not the same bytes, each with its tag.
    changed: Vec<(FourCc, Pair<'a, Part<'a>>)>,
}

impl<'a> Parts<'a> {
    pub fn new(
        files: [&ShaderFile<'_>; 2],
        shaders: [&'a Shader<'a>; 2],
        reflections: &'a [Reflection; 2],
    ) -> Self {
        let pairs = Pairs::of(shaders.map(|shader| shader.input().parts()));
        let pairs = pairs.by(|part| Some(part.tag)).finish().into_iter();
        let changed = pairs.filter(|pair| {
            let [old, new] = pair.map(|part| part.map(|part| part.data));
            old != new
        });
        Self {
            shaders,
            reflections,
            is_loadable: files.map(|file| file.form() == Form::Container && !file.is_companion()),
            changed: changed
                .filter_map(|pair| Some((pair[0].or(pair[1])?.tag, pair)))
                .collect(),
        }
    }

    /// Compares what the parts state, and whether each side's parts fit its module.
    pub fn compare(&self, options: &Options, diff: &mut Diff) {
        for &(tag, pair) in &self.changed {
            let name = format!("part {tag}");
            match (excuse(tag), pair) {
                (None, _) => {
                    // A driver may know what we do not.
                    let present = pair.map(|part| part.map(|_| String::new()));
                    diff.push(Change::new(Verdict::Code, &name, present));
                    doubt_behaviour(&format!("{name} is unknown"), options, diff);
                    diff.not_compared("what unknown parts mean");
                }
                (Some(_), [Some(old), Some(new)]) => {
                    if let Err(fault) = self.compare_contents(&name, [old, new], options, diff) {
                        let change = Change::new(Verdict::Interface, &name, [None, None]);
                        diff.push(change.with_detail(format!("it cannot be read: {fault}")));
                    }
                }
                (Some(about), _) => {
                    let about = tag.description().unwrap_or(about);
                    let about = pair.map(|part| part.map(|_| about.to_owned()));
                    diff.compare(Verdict::Same, &name, about);
                }
            }
        }
        if let [false, true] | [true, false] = self.is_loadable {
            let side = SIDES[usize::from(self.is_loadable[0])];
            diff.not_compared(format!("the runtime's parts, which the {side} side lacks"));
        }
        self.compare_validity(diff);
        if diff.verdict > Verdict::Same && diff.behaviour.is_none() {
            doubt_behaviour("the code is the same, but its parts differ", options, diff);
        }
    }

    fn compare_contents(
        &self,
        name: &str,
        [old, new]: [&Part<'_>; 2],
        options: &Options,
        diff: &mut Diff,
    ) -> Result<()> {
        let mut table = Table::new(name, diff);
        match old.tag {
            FourCc::DXIL => {
                let headers = [old.program()?, new.program()?];
                let kinds = headers.each_ref().map(|header| header.kind);
                table.value(Verdict::Interface, "stage", kinds, ToString::to_string);
                if !options.ignore_shader_model {
                    let models = headers.each_ref().map(|header| header.shader_model);
                    table.value(Verdict::Interface, "model", models, ToString::to_string);
                    let versions = headers.each_ref().map(|header| header.dxil_version);
                    table.value(Verdict::Code, "version", versions, ToString::to_string);
                }
            }
            FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => {
                let both = [old.decode(Signature::parse)?, new.decode(Signature::parse)?];
                signature::compare(&both, self.have_one_validator(), &mut table);
            }
            FourCc::PSV0 => {
                let both = [old.decode(Psv::parse)?, new.decode(Psv::parse)?];
                psv::compare(&both, self.reflections[1].stage, &mut table);
            }
            FourCc::RDAT => {
                let parse = RuntimeData::parse;
                let both = [old.decode(parse)?, new.decode(parse)?];
                rdat::compare(&both, self.have_one_validator(), options, &mut table)?;
            }
            FourCc::RTS0 => {
                let parse = RootSignaturePart::parse;
                let both = [old.decode(parse)?, new.decode(parse)?];
                table.value(Verdict::Interface, "contents", both, |_| String::new());
            }
            _ => {}
        }
        Ok(())
    }

    /// Each validator has its own view of what follows from the code.
    fn have_one_validator(&self) -> bool {
        self.reflections[0].validator_version == self.reflections[1].validator_version
    }

    /// Says what became of the bytes that have no line yet, if they are all that differs.
    pub fn account_for_the_rest(&self, diff: &mut Diff) {
        let containers = self.shaders.map(|shader| shader.input().container());
        let [old, new] = containers.map(|container| container.map_or(&[][..], |it| it.trailing));
        if old != new && old.iter().chain(new).any(|&byte| byte != 0) {
            diff.not_compared("the bytes after the container");
        }
        if diff.verdict != Verdict::Same {
            return;
        }
        let harmless = |subject: &str, why: &str| {
            Change::new(Verdict::Same, subject, [None, None]).with_detail(why)
        };
        for &(tag, pair) in &self.changed {
            if let (Some(why), [Some(_), Some(_)]) = (excuse(tag), pair) {
                diff.push(harmless(&format!("part {tag}"), why));
            }
        }
        if diff.changes.is_empty() {
            let why = "only names, numbering, order, padding or encoding";
            diff.push(harmless("file", why));
        }
    }
}

/// What was concluded from the modules alone does not hold for all that a driver is given.
fn doubt_behaviour(reason: &str, options: &Options, diff: &mut Diff) {
    let verdict = diff.behaviour.as_ref().map(|behaviour| behaviour.verdict);
    if options.behaviour && verdict < Some(BehaviourVerdict::Unknown) {
        diff.behaviour = Some(Behaviour::unknown(reason));
    }
}
