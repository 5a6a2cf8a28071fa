//! The types that stand for resources and HLSL's other objects.

use dxil_bitcode::ir::{Module, Type, TypeId};

/// Types by name, with a `<` for a template.
#[rustfmt::skip]
const OBJECTS: &[&str] = &[
    "SamplerState", "SamplerComparisonState", "RaytracingAccelerationStructure",
    "AppendStructuredBuffer<", "ConsumeStructuredBuffer<", "ConstantBuffer<", "TextureBuffer<",
    "FeedbackTexture2D<", "FeedbackTexture2DArray<", "PointStream<", "LineStream<",
    "TriangleStream<", "NodeOutput<", "NodeOutputArray<", "EmptyNodeOutput", "EmptyNodeOutputArray",
    "EmptyNodeInput", "DispatchNodeInputRecord<", "GroupNodeInputRecords<",
    "ThreadNodeInputRecord<", "RWDispatchNodeInputRecord<", "RWGroupNodeInputRecords<",
    "RWThreadNodeInputRecord<", "GroupNodeOutputRecords<", "ThreadNodeOutputRecords<",
];
/// Likewise, those that may also have `RW` or `RasterizerOrdered` in front.
#[rustfmt::skip]
const VIEWS: &[&str] = &[
    "ByteAddressBuffer", "Buffer<", "StructuredBuffer<", "Texture1D<", "Texture1DArray<",
    "Texture2D<", "Texture2DArray<", "Texture2DMS<", "Texture2DMSArray<", "Texture3D<",
    "TextureCube<", "TextureCubeArray<",
];

fn is_object(name: &[u8]) -> bool {
    fn without<'a>(name: &'a [u8], prefixes: [&str; 2]) -> &'a [u8] {
        (prefixes.iter()).fold(name, |name, it| {
            name.strip_prefix(it.as_bytes()).unwrap_or(name)
        })
    }
    let bare = without(name, ["class.", "struct."]);
    let head = bare
        .split_inclusive(|&byte| byte == b'<')
        .next()
        .unwrap_or_default();
    let lists = |list: &[&str], head: &[u8]| list.iter().any(|it| it.as_bytes() == head);
    name.starts_with(b"dx.types.")
        || !name.ends_with(b"_slice_type")
            && (lists(OBJECTS, head) || lists(VIEWS, without(head, ["RasterizerOrdered", "RW"])))
}

/// By type, whether it is an object, or a struct or function type with one inside it.
pub(super) fn holders(module: &Module) -> Vec<bool> {
    // Structs can point to each other, so this spreads outwards from the objects.
    let mut links = Vec::new();
    let mut pending = Vec::new();
    for (id, ty) in (0..).map(TypeId::new).zip(module.types()) {
        if ty.name().is_some_and(|name| is_object(&module[name])) {
            pending.push(id);
        } else if matches!(ty, Type::Struct { .. } | Type::Function { .. }) {
            for mut inner in ty.subtypes() {
                while let Some(pointee) = module[inner].pointee() {
                    inner = pointee;
                }
                inner = module.without_arrays(inner);
                links.extend(module[inner].result().is_none().then_some((inner, id)));
            }
        }
    }
    links.sort_unstable();
    let mut holds = vec![false; module.types().len()];
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut holds[ty.index()], true) {
            let outer = &links[links.partition_point(|link| link.0 < ty)..];
            pending.extend(
                outer
                    .iter()
                    .take_while(|link| link.0 == ty)
                    .map(|link| link.1),
            );
        }
    }
    holds
}
