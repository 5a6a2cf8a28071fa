//! What a container's parts say beyond the reflection model.

use super::{
    Change, Diff, Failure, Options, Verdict, each_side, pairs::Pairs, restated, restated::Rows,
};
use dxil_base::{Result, limits::OUTPUT_SIZE, text::printable};
use dxil_container::{
    FeatureFlags, FourCc, Part, ShaderKind,
    input::Input,
    psv::Psv,
    rdat::{ResourceFlags, RuntimeData},
    root_signature::RootSignaturePart,
    signature::Signature,
};
use dxil_shader::reflect::Reflection;

pub(super) fn compare(
    inputs: [&Input<'_>; 2],
    reflections: &[Reflection; 2],
    options: &Options,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let parts = Pairs::of(inputs.map(Input::parts)).by(|part| Some(part.tag));
    for pair in parts.finish() {
        let Some(tag) = pair.iter().flatten().next().map(|part| part.tag) else {
            continue;
        };
        let name = format!("part {tag}");
        match pair {
            [Some(old), Some(new)] if old.data == new.data => {}
            // A driver may know what we do not.
            _ if tag.description().is_none() => {
                let present = pair.map(|part| part.map(|_| String::new()));
                diff.push(Change::new(Verdict::Code, &name, present));
            }
            [Some(old), Some(new)] => {
                compare_contents(&name, [old, new], reflections, options, diff)?
            }
            _ => {
                let about = pair.map(|part| part.and(tag.description()).map(String::from));
                diff.compare(Verdict::Same, &name, about);
            }
        }
    }
    Ok(())
}

fn compare_contents(
    name: &str,
    parts: [&Part<'_>; 2],
    reflections: &[Reflection; 2],
    options: &Options,
    diff: &mut Diff,
) -> Result<(), Failure> {
    let unexplained = |verdict, diff: &mut Diff| {
        if diff.verdict < verdict {
            diff.push(Change::new(verdict, name, [None, None]));
        }
    };
    let rows = match parts[0].tag {
        FourCc::DXIL => each_side(|side| program_header(parts[side], options))?,
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => {
            each_side(|side| parts[side].decode(signature))?
        }
        FourCc::PSV0 => {
            let psvs = each_side(|side| parts[side].decode(Psv::parse))?;
            let texts = [0, 1].map(|side| {
                let (stage, mut text) = (reflections[side].stage, Vec::new());
                psvs[side].dump_runtime_info(stage.unwrap_or(ShaderKind::INVALID), "", &mut text);
                String::from_utf8_lossy(&text).into_owned()
            });
            let [old, new] = texts.each_ref().map(|it| it.lines().collect::<Vec<_>>());
            restated::compare_runtime_info(name, [&old, &new], diff);
            psvs.each_ref().map(bindings)
        }
        FourCc::RDAT => {
            if reflections.iter().any(has_opaque_subobject) {
                unexplained(Verdict::Code, diff);
            }
            each_side(|side| parts[side].decode(|bytes| runtime_data(bytes, options)))?
        }
        FourCc::RTS0 => {
            let [old, new] = each_side(|side| parts[side].decode(RootSignaturePart::parse))?;
            if old != new {
                unexplained(Verdict::Interface, diff);
            }
            return Ok(());
        }
        _ => return Ok(()),
    };
    restated::compare(name, rows.each_ref(), diff);
    Ok(())
}

/// Whether a subobject holds something that the model does not spell out.
fn has_opaque_subobject(reflection: &Reflection) -> bool {
    reflection.subobjects.iter().any(|subobject| {
        let is_later = |version: &String| version != "1.0" && version != "1.1";
        let signature = subobject.root_signature.as_ref();
        subobject.kind.contains(|c: char| c.is_ascii_digit()) && subobject.flags.is_none()
            || signature.is_some_and(|it| is_later(&it.version))
    })
}

fn program_header(part: &Part<'_>, options: &Options) -> Result<Rows> {
    let program = part.program()?;
    let target = match options.ignore_shader_model {
        true => program.kind.to_string(),
        false => format!("{} {}", program.kind, program.shader_model),
    };
    Ok(vec![("target".into(), target)])
}

fn signature(bytes: &[u8]) -> Result<Rows> {
    let signature = Signature::parse(bytes)?;
    let rows = signature.elements.iter().map(|it| {
        let semantic = format!("{}{}", printable(it.name).to_uppercase(), it.index);
        let (register, mask, stream) = (it.register as i32, it.mask, it.stream);
        let ty = format!(
            "{} {} {}",
            it.system_value, it.component_type, it.min_precision
        );
        let place = format!("register {register}, mask {mask:#x}, stream {stream}");
        (semantic, format!("{ty}, {place}"))
    });
    Ok(rows.collect())
}

fn bindings(psv: &Psv<'_>) -> Rows {
    let rows = psv.resources.iter().map(|it| {
        let start = format!(
            "{} {} of space {}",
            it.binding_type, it.lower_bound, it.space
        );
        (start, format!("up to {}", it.upper_bound))
    });
    rows.collect()
}

fn runtime_data(bytes: &[u8], options: &Options) -> Result<Rows> {
    let data = RuntimeData::parse(bytes)?;
    let mut rows = Rows::new();
    for it in &data.resources.rows {
        let start = format!("{} {} of space {}", it.class, it.lower_bound, it.space);
        let flags = it.flags.without(ResourceFlags::ATOMIC64_USE);
        rows.push((
            start,
            format!("{} up to {}, {flags}", it.kind, it.upper_bound),
        ));
    }
    let mut size = 0;
    for it in &data.functions.rows {
        let name = data.string(it.unmangled_name);
        size += name.len();
        OUTPUT_SIZE.check(size)?;
        let optional = FeatureFlags::USES_DERIVATIVES | FeatureFlags::REQUIRES_GROUP;
        let ignored = if options.ignore_features {
            it.features
        } else {
            optional
        };
        let (kind, features) = (it.kind, it.features.without(ignored));
        let sizes = format!(
            "payload {}, attributes {}",
            it.payload_size, it.attribute_size
        );
        rows.push((
            printable(name).into(),
            format!("{kind}, {sizes}, {features}"),
        ));
    }
    Ok(rows)
}
