//! What each system value means at each place where a shader takes or gives it.

use dxil_base::open_enum;
use dxil_container::{SemanticKind, ShaderKind, Version};

/// One of an entry point's three signatures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SignatureKind {
    /// The inputs.
    Input,
    /// The outputs.
    Output,
    /// The patch constants, or a mesh shader's primitive outputs.
    PatchConstant,
}

impl SignatureKind {
    /// All three, in the order of the metadata.
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::PatchConstant];
}

open_enum! {
    /// A place where a stage takes or gives values. `CP` is a control point, `PC` the patch
    /// constant function, `GSV` a geometry shader's vertex and `MSP` a mesh shader's primitive.
    pub struct SignaturePoint(u32) {
        VS_IN = 0 => "VSIn",
        VS_OUT = 1 => "VSOut",
        PC_IN = 2 => "PCIn",
        HS_IN = 3 => "HSIn",
        HSCP_IN = 4 => "HSCPIn",
        HSCP_OUT = 5 => "HSCPOut",
        PC_OUT = 6 => "PCOut",
        DS_IN = 7 => "DSIn",
        DSCP_IN = 8 => "DSCPIn",
        DS_OUT = 9 => "DSOut",
        GSV_IN = 10 => "GSVIn",
        GS_IN = 11 => "GSIn",
        GS_OUT = 12 => "GSOut",
        PS_IN = 13 => "PSIn",
        PS_OUT = 14 => "PSOut",
        CS_IN = 15 => "CSIn",
        MS_IN = 16 => "MSIn",
        MS_OUT = 17 => "MSOut",
        MSP_OUT = 18 => "MSPOut",
        AS_IN = 19 => "ASIn",
        INVALID = 20 => "Invalid",
    }
}

/// How a semantic is treated at a [`SignaturePoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpretation {
    /// It may not be used there.
    NotAvailable,
    /// A system value, packed with the other elements.
    SystemValue,
    /// A value that the system generates, packed after the others.
    Generated,
    /// An ordinary value, whatever its name.
    Arbitrary,
    /// It is read through an operation, and has no element.
    NotInSignature,
    /// It has an element, but no register.
    NotPacked,
    /// A render target, whose index is its register.
    Target,
    /// A tessellation factor.
    TessFactor,
    /// It is read through an operation, but has an element too.
    Shadow,
    /// A clip or cull distance.
    ClipCull,
}

/// An interpretation, the points where it holds as a bit each, and the least minor version of
/// shader model 6 that has it.
type Usage = (Interpretation, u32, u32);

macro_rules! semantics {
    ($($kind:ident $name:literal {
        $($interpretation:ident $(since $minor:literal)?: $($point:ident)+;)+
    })*) => {
        fn describe(kind: SemanticKind) -> (&'static str, &'static [Usage]) {
            match kind {
                $(SemanticKind::$kind => ($name, &[$((
                    Interpretation::$interpretation,
                    $(1 << SignaturePoint::$point.0)|+,
                    0 $(+ $minor)?,
                )),+]),)*
                _ => ("", &[]),
            }
        }
    };
}

semantics! {
    ARBITRARY "" {
        Arbitrary: VS_IN VS_OUT HSCP_IN HSCP_OUT PC_OUT DS_IN DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MS_OUT MSP_OUT;
    }
    VERTEX_ID "SV_VertexID" {
        SystemValue: VS_IN;
    }
    INSTANCE_ID "SV_InstanceID" {
        SystemValue: VS_IN;
        Arbitrary: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN;
    }
    POSITION "SV_Position" {
        Arbitrary: VS_IN PC_OUT DS_IN;
        SystemValue: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MS_OUT;
    }
    RENDER_TARGET_ARRAY_INDEX "SV_RenderTargetArrayIndex" {
        Arbitrary: VS_IN PC_OUT DS_IN;
        SystemValue: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MSP_OUT;
    }
    VIEWPORT_ARRAY_INDEX "SV_ViewportArrayIndex" {
        Arbitrary: VS_IN PC_OUT DS_IN;
        SystemValue: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MSP_OUT;
    }
    CLIP_DISTANCE "SV_ClipDistance" {
        Arbitrary: VS_IN PC_OUT DS_IN;
        ClipCull: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MS_OUT;
    }
    CULL_DISTANCE "SV_CullDistance" {
        Arbitrary: VS_IN PC_OUT DS_IN;
        ClipCull: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN MS_OUT;
    }
    OUTPUT_CONTROL_POINT_ID "SV_OutputControlPointID" {
        NotInSignature: HS_IN;
    }
    DOMAIN_LOCATION "SV_DomainLocation" {
        NotInSignature: DS_IN;
    }
    PRIMITIVE_ID "SV_PrimitiveID" {
        NotInSignature: PC_IN HS_IN DS_IN;
        Shadow: GS_IN;
        Generated: GS_OUT PS_IN;
        SystemValue: MSP_OUT;
    }
    GS_INSTANCE_ID "SV_GSInstanceID" {
        NotInSignature: GS_IN;
    }
    SAMPLE_INDEX "SV_SampleIndex" {
        Shadow: PS_IN;
    }
    IS_FRONT_FACE "SV_IsFrontFace" {
        Generated: GS_OUT PS_IN;
    }
    COVERAGE "SV_Coverage" {
        NotInSignature: PS_IN;
        NotPacked: PS_OUT;
    }
    INNER_COVERAGE "SV_InnerCoverage" {
        NotInSignature: PS_IN;
    }
    TARGET "SV_Target" {
        Target: PS_OUT;
    }
    DEPTH "SV_Depth" {
        NotPacked: PS_OUT;
    }
    DEPTH_LESS_EQUAL "SV_DepthLessEqual" {
        NotPacked: PS_OUT;
    }
    DEPTH_GREATER_EQUAL "SV_DepthGreaterEqual" {
        NotPacked: PS_OUT;
    }
    STENCIL_REF "SV_StencilRef" {
        NotPacked: PS_OUT;
    }
    DISPATCH_THREAD_ID "SV_DispatchThreadID" {
        NotInSignature: CS_IN MS_IN AS_IN;
    }
    GROUP_ID "SV_GroupID" {
        NotInSignature: CS_IN MS_IN AS_IN;
    }
    GROUP_INDEX "SV_GroupIndex" {
        NotInSignature: CS_IN MS_IN AS_IN;
    }
    GROUP_THREAD_ID "SV_GroupThreadID" {
        NotInSignature: CS_IN MS_IN AS_IN;
    }
    TESS_FACTOR "SV_TessFactor" {
        TessFactor: PC_OUT DS_IN;
    }
    INSIDE_TESS_FACTOR "SV_InsideTessFactor" {
        TessFactor: PC_OUT DS_IN;
    }
    VIEW_ID "SV_ViewID" {
        NotInSignature since 1: VS_IN PC_IN HS_IN DS_IN GS_IN PS_IN;
        NotInSignature: MS_IN;
    }
    BARYCENTRICS "SV_Barycentrics" {
        NotPacked since 1: PS_IN;
    }
    SHADING_RATE "SV_ShadingRate" {
        SystemValue since 4: VS_OUT HSCP_IN HSCP_OUT DSCP_IN DS_OUT GSV_IN GS_OUT PS_IN;
        SystemValue: MSP_OUT;
    }
    CULL_PRIMITIVE "SV_CullPrimitive" {
        NotInSignature: PS_IN;
        NotPacked: MSP_OUT;
    }
    START_VERTEX_LOCATION "SV_StartVertexLocation" {
        NotInSignature since 8: VS_IN;
    }
    START_INSTANCE_LOCATION "SV_StartInstanceLocation" {
        NotInSignature since 8: VS_IN;
    }
}

/// A system value's name as HLSL spells it, such as `SV_Position`.
pub fn system_value_name(kind: SemanticKind) -> Option<&'static str> {
    Some(describe(kind).0).filter(|name| !name.is_empty())
}

impl SignaturePoint {
    /// The point of a stage's signature.
    pub fn of(stage: ShaderKind, signature: SignatureKind) -> Self {
        const NONE: SignaturePoint = SignaturePoint::INVALID;
        let points = match stage {
            ShaderKind::VERTEX => [Self::VS_IN, Self::VS_OUT, NONE],
            ShaderKind::HULL => [Self::HSCP_IN, Self::HSCP_OUT, Self::PC_OUT],
            ShaderKind::DOMAIN => [Self::DSCP_IN, Self::DS_OUT, Self::DS_IN],
            ShaderKind::GEOMETRY => [Self::GSV_IN, Self::GS_OUT, NONE],
            ShaderKind::PIXEL => [Self::PS_IN, Self::PS_OUT, NONE],
            ShaderKind::COMPUTE => [Self::CS_IN, NONE, NONE],
            ShaderKind::MESH => [Self::MS_IN, Self::MS_OUT, Self::MSP_OUT],
            ShaderKind::AMPLIFICATION => [Self::AS_IN, NONE, NONE],
            _ => [NONE; 3],
        };
        points[signature as usize]
    }

    /// The point of an element in this point's signature. A geometry shader's `SV_PrimitiveID`
    /// stands among the inputs of its vertices, but belongs to none of them.
    #[must_use]
    pub fn for_element(self, kind: SemanticKind) -> Self {
        match (self, kind) {
            (Self::GSV_IN, SemanticKind::PRIMITIVE_ID) => Self::GS_IN,
            _ => self,
        }
    }

    /// How an element of this kind is treated here under a shader model.
    pub fn interpretation_in(self, kind: SemanticKind, shader_model: Version) -> Interpretation {
        let point = 1u32.checked_shl(self.for_element(kind).0).unwrap_or(0);
        let holds = |&&(_, points, minor): &&Usage| {
            points & point != 0 && (minor == 0 || shader_model.at_least(6, minor))
        };
        describe(kind)
            .1
            .iter()
            .find(holds)
            .map_or(Interpretation::NotAvailable, |usage| usage.0)
    }

    /// How an element of this kind is treated here under the newest shader model.
    pub fn interpretation(self, kind: SemanticKind) -> Interpretation {
        self.interpretation_in(kind, Version::new(0, 0))
    }

    /// The kind that DXC takes an element for: arbitrary where the system value means nothing
    /// special, and invalid where it may not be used.
    pub fn effective_kind(self, kind: SemanticKind) -> SemanticKind {
        match self.interpretation(kind) {
            Interpretation::NotAvailable => SemanticKind::INVALID,
            Interpretation::Arbitrary => SemanticKind::ARBITRARY,
            _ => kind,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_is_special_only_after_the_vertex_shader() {
        let kind = |signature| {
            SignaturePoint::of(ShaderKind::VERTEX, signature).effective_kind(SemanticKind::POSITION)
        };
        assert_eq!(kind(SignatureKind::Input), SemanticKind::ARBITRARY);
        assert_eq!(kind(SignatureKind::Output), SemanticKind::POSITION);
        assert_eq!(kind(SignatureKind::PatchConstant), SemanticKind::INVALID);
    }

    #[test]
    fn a_later_system_value_needs_its_shader_model() {
        let under = |minor| {
            SignaturePoint::PS_IN
                .interpretation_in(SemanticKind::SHADING_RATE, Version::new(6, minor))
        };
        assert_eq!(
            [under(3), under(4)],
            [Interpretation::NotAvailable, Interpretation::SystemValue]
        );
    }
}
