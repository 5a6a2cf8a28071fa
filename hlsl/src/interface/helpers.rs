//! Functions that stand for an operation that HLSL has only as a statement.

pub const SPLIT_DOUBLE: &str = "\
uint2 splitDouble(double value) {
    uint2 words;
    asuint(value, words.x, words.y);
    return words;
}
";
