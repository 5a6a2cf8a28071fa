//! Names for the format's own numbers. A field holds them as a `uint32_t`, since a newer compiler
//! may use a number that has no name here.

use dxil::container::{ComponentType, ResourceClass, ResourceKind, ShaderKind};

/// A shader's stage.
#[repr(C)]
#[allow(dead_code, missing_docs)]
pub enum DxilStage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
    None,
}

/// A class of register: t, u, b or s.
#[repr(C)]
#[allow(dead_code, missing_docs)]
pub enum DxilClass {
    Srv,
    Uav,
    Cbuffer,
    Sampler,
}

/// A resource's shape.
#[repr(C)]
#[allow(dead_code, missing_docs)]
pub enum DxilKind {
    Invalid,
    Texture1d,
    Texture2d,
    Texture2dMs,
    Texture3d,
    TextureCube,
    Texture1dArray,
    Texture2dArray,
    Texture2dMsArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    Cbuffer,
    Sampler,
    Tbuffer,
    AccelerationStructure,
    FeedbackTexture2d,
    FeedbackTexture2dArray,
}

/// The type of the components of a texel or of a signature's element.
#[repr(C)]
#[allow(dead_code, missing_docs)]
pub enum DxilComponent {
    None,
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    SnormF16,
    UnormF16,
    SnormF32,
    UnormF32,
    SnormF64,
    UnormF64,
}

// cbindgen reads no constants of other crates, so the lists above are held to them here.
const _: () = {
    assert!(DxilStage::Compute as u32 == ShaderKind::COMPUTE.0);
    assert!(DxilStage::None as u32 == ShaderKind::INVALID.0);
    assert!(DxilClass::Sampler as u32 == ResourceClass::SAMPLER.0);
    assert!(DxilKind::TypedBuffer as u32 == ResourceKind::TYPED_BUFFER.0);
    assert!(DxilKind::FeedbackTexture2dArray as u32 == ResourceKind::FEEDBACK_TEXTURE_2D_ARRAY.0);
    assert!(DxilComponent::F32 as u32 == ComponentType::F32.0);
    assert!(DxilComponent::UnormF64 as u32 == ComponentType::UNORM_F64.0);
};
