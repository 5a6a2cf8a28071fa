//! A buffer as JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Buffer;
use super::element::Element;
use crate::resource::Encoding;

/// `data` has a list of values for each buffer of the array.
impl Serialize for Buffer {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let parts: Vec<_> = self.parts().map(|it| Part(self.element, it)).collect();
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("format", self.format_name())?;
        map.serialize_entry("channels", &self.channels)?;
        map.serialize_entry("counters", &self.counters().collect::<Vec<_>>())?;
        map.serialize_entry("data", &parts)?;
        map.end()
    }
}

struct Part<'a>(Element, &'a [u8]);

impl Serialize for Part<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(element, bytes) = *self;
        to.collect_seq(element.each(bytes).map(|bits| Value(element, bits)))
    }
}

struct Value(Element, u64);

/// A number, but for the floats that JSON lacks: `"NaN"`, `"inf"` and `"-inf"`.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(element, bits) = *self;
        let number = element.number(bits);
        match element.encoding() {
            Encoding::Float if !number.is_finite() => to.collect_str(&number),
            Encoding::Float if element.size() == 8 => to.serialize_f64(number),
            Encoding::Float => to.serialize_f32(number as f32),
            Encoding::Signed | Encoding::Snorm => to.serialize_i64(element.signed(bits)),
            _ => to.serialize_u64(bits),
        }
    }
}
