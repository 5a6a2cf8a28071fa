//! From clauses to the records of a root signature.

use std::{fmt::Display, ops::BitOr};

use super::{
    Fault,
    syntax::{Argument, Clause, Value, Word},
};
use crate::{ResourceClass, root_signature::*};

type Result<T> = std::result::Result<T, Fault>;

const CLAUSES: [&str; 7] = [
    "RootFlags",
    "RootConstants",
    "CBV",
    "SRV",
    "UAV",
    "DescriptorTable",
    "StaticSampler",
];

const DATA_FLAGS: [DescriptorFlags; 3] = [
    DescriptorFlags::DATA_VOLATILE,
    DescriptorFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE,
    DescriptorFlags::DATA_STATIC,
];

/// Whether a word or a string starts as a root signature does.
pub(super) fn starts_with_clause(text: &str) -> bool {
    let text = text.trim_start_matches(['"', ' ', '\t', '\\', '\r', '\n']);
    let name = text.split(['(', ' ', '"']).next().unwrap_or_default();
    CLAUSES.iter().any(|it| it.eq_ignore_ascii_case(name))
}

pub(super) fn signature(
    clauses: Vec<Clause>,
    version: Option<RootSignatureVersion>,
) -> Result<RootSignature> {
    let mut signature = RootSignature::new(version.unwrap_or(RootSignatureVersion::V1_1));
    let mut has_flags = false;
    for clause in clauses {
        let mut arguments = Arguments::of(clause, version);
        match one_of(arguments.name, &CLAUSES)? {
            "RootFlags" if has_flags => return Err(given_twice(arguments.name, "RootFlags")),
            "RootFlags" => {
                signature.flags = flags(&arguments.value("flags")?, RootFlags::ALL)?;
                has_flags = true;
            }
            "StaticSampler" => signature.static_samplers.push(sampler(&mut arguments)?),
            kind => signature.parameters.push(parameter(kind, &mut arguments)?),
        }
        arguments.finish()?;
    }
    let mut samplers = signature.static_samplers.iter();
    if samplers.any(|sampler| !sampler.flags.is_empty()) {
        signature.version = RootSignatureVersion::V1_2;
    }
    Ok(signature)
}

fn parameter(kind: &str, arguments: &mut Arguments) -> Result<RootParameter> {
    let kind = match kind {
        "CBV" => ParameterKind::Cbv(descriptor(ResourceClass::CBUFFER, arguments)?),
        "SRV" => ParameterKind::Srv(descriptor(ResourceClass::SRV, arguments)?),
        "UAV" => ParameterKind::Uav(descriptor(ResourceClass::UAV, arguments)?),
        "RootConstants" => ParameterKind::Constants(RootConstants {
            register: arguments.register(ResourceClass::CBUFFER)?,
            space: arguments.get("space", 0, number)?,
            count: match arguments.setting("num32BitConstants")? {
                Some(count) => number(only(&count)?)?,
                None => return Err(arguments.lacks("num32BitConstants")),
            },
        }),
        _ => {
            let ranges = arguments.inner_clauses().into_iter().map(range);
            ParameterKind::Table(ranges.collect::<Result<_>>()?)
        }
    };
    Ok(RootParameter::new(kind, arguments.visibility()?))
}

fn descriptor(class: ResourceClass, arguments: &mut Arguments) -> Result<RootDescriptor> {
    Ok(RootDescriptor {
        register: arguments.register(class)?,
        space: arguments.get("space", 0, number)?,
        flags: arguments.flags(RootSignatureVersion::V1_1, &DATA_FLAGS)?,
    })
}

fn range(mut arguments: Arguments) -> Result<DescriptorRange> {
    let class = match one_of(arguments.name, &["CBV", "SRV", "UAV", "Sampler"])? {
        "CBV" => ResourceClass::CBUFFER,
        "SRV" => ResourceClass::SRV,
        "UAV" => ResourceClass::UAV,
        _ => ResourceClass::SAMPLER,
    };
    let number_or = |keyword: &'static str, meaning: u32| {
        move |word: Word| match word.is(keyword) {
            true => Ok(meaning),
            false => number(word).map_err(|_| word.is_not(&format!("{NUMBER} or {keyword}"))),
        }
    };
    let range = DescriptorRange {
        class,
        register: arguments.register(class)?,
        count: arguments.get("numDescriptors", 1, number_or("unbounded", UNBOUNDED))?,
        space: arguments.get("space", 0, number)?,
        offset: arguments.get(
            "offset",
            APPEND,
            number_or("DESCRIPTOR_RANGE_OFFSET_APPEND", APPEND),
        )?,
        flags: arguments.flags(RootSignatureVersion::V1_1, DescriptorFlags::ALL)?,
    };
    arguments.finish()?;
    Ok(range)
}

fn sampler(arguments: &mut Arguments) -> Result<StaticSampler> {
    let default = StaticSampler::default();
    let filter = |word: Word| {
        let named = Filter::from_name(word.text);
        named.ok_or_else(|| word.is_not("a filter such as FILTER_MIN_MAG_MIP_LINEAR"))
    };
    Ok(StaticSampler {
        register: arguments.register(ResourceClass::SAMPLER)?,
        space: arguments.get("space", 0, number)?,
        filter: arguments.get("filter", default.filter, filter)?,
        address: [
            arguments.choice("addressU", default.address[0], AddressMode::ALL)?,
            arguments.choice("addressV", default.address[1], AddressMode::ALL)?,
            arguments.choice("addressW", default.address[2], AddressMode::ALL)?,
        ],
        mip_lod_bias: arguments.get("mipLODBias", default.mip_lod_bias, float)?,
        max_anisotropy: arguments.get("maxAnisotropy", default.max_anisotropy, number)?,
        comparison: arguments.choice("comparisonFunc", default.comparison, Comparison::ALL)?,
        border_color: arguments.choice("borderColor", default.border_color, BorderColor::ALL)?,
        min_lod: arguments.get("minLOD", default.min_lod, float)?,
        max_lod: arguments.get("maxLOD", default.max_lod, float)?,
        visibility: arguments.visibility()?,
        flags: arguments.flags(RootSignatureVersion::V1_2, SamplerFlags::ALL)?,
    })
}

/// The arguments of a clause, in any order, from which each is taken as it is asked for.
struct Arguments<'a> {
    name: Word<'a>,
    left: Vec<Argument<'a>>,
    /// The keys that were asked for, to offer in place of an unknown one.
    keys: Vec<&'static str>,
    version: Option<RootSignatureVersion>,
}

impl<'a> Arguments<'a> {
    fn of(clause: Clause<'a>, version: Option<RootSignatureVersion>) -> Self {
        Self {
            name: clause.name,
            left: clause.arguments,
            keys: Vec::new(),
            version,
        }
    }

    /// Takes the one value that has this key, or with `None` no key.
    fn take(&mut self, key: Option<&str>, what: &str) -> Result<Option<Value<'a>>> {
        let is_wanted = |argument: &mut Argument| match (argument, key) {
            (Argument::Setting(found, _), Some(key)) => found.is(key),
            (Argument::Value(_), None) => true,
            _ => false,
        };
        let mut found = self.left.extract_if(.., is_wanted);
        match (found.next(), found.next()) {
            (_, Some(again)) => Err(given_twice(again.start(), what)),
            (Some(Argument::Setting(_, value) | Argument::Value(value)), _) => Ok(Some(value)),
            _ => Ok(None),
        }
    }

    fn lacks(&self, what: &str) -> Fault {
        self.name.fault(format!("{} needs {what}", self.name.text))
    }

    fn value(&mut self, what: &str) -> Result<Value<'a>> {
        self.take(None, what)?.ok_or_else(|| self.lacks(what))
    }

    fn setting(&mut self, key: &'static str) -> Result<Option<Value<'a>>> {
        self.keys.push(key);
        self.take(Some(key), key)
    }

    fn register(&mut self, class: ResourceClass) -> Result<u32> {
        let letter = class.register_letter().unwrap_or('?');
        let word = only(&self.value("a register")?)?;
        let digits = word
            .text
            .strip_prefix(letter)
            .filter(|it| !it.starts_with('+'));
        let number = digits.and_then(|digits| digits.parse().ok());
        number.ok_or_else(|| word.is_not(&format!("a register such as {letter}0")))
    }

    fn get<T>(
        &mut self,
        key: &'static str,
        default: T,
        read: impl FnOnce(Word) -> Result<T>,
    ) -> Result<T> {
        let value = self.setting(key)?;
        value.map_or(Ok(default), |value| read(only(&value)?))
    }

    fn choice<T: Copy + Display>(&mut self, key: &'static str, default: T, all: &[T]) -> Result<T> {
        self.get(key, default, |word| one_of(word, all))
    }

    fn visibility(&mut self) -> Result<Visibility> {
        self.choice("visibility", Visibility::EVERY_STAGE, Visibility::ALL)
    }

    fn flags<T: Flags>(&mut self, since: RootSignatureVersion, all: &[T]) -> Result<T> {
        match (self.setting("flags")?, self.version) {
            (None, _) => Ok(T::default()),
            (Some(value), Some(version)) if version < since => {
                let why = format!("these flags need version {since}, and this is {version}");
                Err(value.first.fault(why))
            }
            (Some(value), _) => flags(&value, all),
        }
    }

    fn inner_clauses(&mut self) -> Vec<Self> {
        let taken = self
            .left
            .extract_if(.., |it| matches!(it, Argument::Clause(_)));
        let inner = taken.filter_map(|argument| match argument {
            Argument::Clause(clause) => Some(Self::of(clause, self.version)),
            _ => None,
        });
        inner.collect()
    }

    /// Refuses an argument that nothing has asked for.
    fn finish(self) -> Result<()> {
        let Some(extra) = self.left.first() else {
            return Ok(());
        };
        Err(extra.start().is_not(&match extra {
            Argument::Setting(..) if !self.keys.is_empty() => list(&self.keys),
            _ => format!("the ')' that ends {}", self.name.text),
        }))
    }
}

trait Flags: Copy + Default + Display + BitOr<Output = Self> {}

impl<T: Copy + Default + Display + BitOr<Output = T>> Flags for T {}

fn given_twice(again: Word, what: &str) -> Fault {
    again.fault(format!("{what} can be given only once"))
}

fn flags<T: Flags>(value: &Value, all: &[T]) -> Result<T> {
    if value.others.is_empty() && value.first.text.parse() == Ok(0u32) {
        return Ok(T::default());
    }
    let mut words = [&value.first].into_iter().chain(&value.others);
    words.try_fold(T::default(), |set, &word| Ok(set | one_of(word, all)?))
}

fn only<'a>(value: &Value<'a>) -> Result<Word<'a>> {
    match value.others.first() {
        Some(second) => Err(second.fault("only flags can be joined with '|'".into())),
        None => Ok(value.first),
    }
}

fn one_of<T: Copy + Display>(word: Word, all: &[T]) -> Result<T> {
    let found = all.iter().find(|choice| word.is(&choice.to_string()));
    found.copied().ok_or_else(|| word.is_not(&list(all)))
}

/// `a, b or c`.
fn list(all: &[impl Display]) -> String {
    let names: Vec<_> = all.iter().map(ToString::to_string).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

const NUMBER: &str = "a decimal number from 0 to 4294967295";

fn number(word: Word) -> Result<u32> {
    word.text.parse().map_err(|_| word.is_not(NUMBER))
}

/// As in DXC, `-0` is the integer, and anything else is rounded twice, by way of a double.
fn float(word: Word) -> Result<f32> {
    if let Ok(integer) = word.text.parse::<i64>() {
        return Ok(integer as f32);
    }
    let digits = word.text.strip_suffix(['f', 'F']).unwrap_or(word.text);
    match digits.parse::<f64>() {
        Ok(value) if value.abs() <= f32::MAX.into() => Ok(value as f32),
        _ => Err(word.is_not("a number that a float can hold")),
    }
}
