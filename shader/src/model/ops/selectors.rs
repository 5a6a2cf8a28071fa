//! The constants by which an operation is told what to do.

use dxil_base::{open_enum, open_flags};

open_enum! {
    /// What `AtomicBinOp` does.
    pub struct AtomicOp(u32) {
        ADD = 0 => "Add",
        AND = 1 => "And",
        OR = 2 => "Or",
        XOR = 3 => "Xor",
        IMIN = 4 => "IMin",
        IMAX = 5 => "IMax",
        UMIN = 6 => "UMin",
        UMAX = 7 => "UMax",
        EXCHANGE = 8 => "Exchange",
    }
}

/// Declares an open enum, and the [`Enumeration`](super::Enumeration) by which the table of classes
/// refers to it.
macro_rules! selectors {
    ($(
        $(#[$doc:meta])*
        $type:ident $specified:literal { $($constant:ident = $value:literal => $name:literal),* }
    )*) => {$(
        open_enum! {
            $(#[$doc])*
            pub struct $type(u32) { $($constant = $value => $name,)* }
        }

        impl $type {
            pub(super) const VALUES: &super::Enumeration = &super::Enumeration {
                name: $specified,
                values: &[$($name),*],
            };
        }
    )*};
}

selectors! {
    /// How a wave operation reads integers.
    Signedness "SignedOpKind" { SIGNED = 0 => "Signed", UNSIGNED = 1 => "Unsigned" }

    /// What `WaveActiveOp` and `WavePrefixOp` do.
    WaveOp "WaveOpKind" {
        SUM = 0 => "Sum", PRODUCT = 1 => "Product", MIN = 2 => "Min", MAX = 3 => "Max"
    }

    /// What `WaveActiveBit` does.
    WaveBitOp "WaveBitOpKind" { AND = 0 => "And", OR = 1 => "Or", XOR = 2 => "Xor" }

    /// What `WaveMultiPrefixOp` does.
    WaveMultiPrefixOp "WaveMultiPrefixOpKind" {
        SUM = 0 => "Sum", AND = 1 => "And", OR = 2 => "Or", XOR = 3 => "Xor",
        PRODUCT = 4 => "Product"
    }

    /// The neighbour that `QuadOp` reads.
    QuadDirection "QuadOpKind" {
        X = 0 => "ReadAcrossX", Y = 1 => "ReadAcrossY", DIAGONAL = 2 => "ReadAcrossDiagonal"
    }

    /// What `QuadVote` asks.
    QuadVoteOp "QuadVoteOpKind" { ANY = 0 => "Any", ALL_LANES = 1 => "All" }
}

open_flags! {
    /// What `Barrier` waits for.
    pub struct BarrierMode(u32) {
        SYNC = 1 => "SyncThreadGroup",
        GLOBAL_FENCE = 2 => "UAVFenceGlobal",
        GROUP_FENCE = 4 => "UAVFenceThreadGroup",
        SHARED_FENCE = 8 => "TGSMFence",
    }
}

open_flags! {
    /// The memory that `BarrierByMemoryType` fences. All four stand for whatever the stage has.
    pub struct MemoryTypes(u32) {
        UAV = 1 => "UavMemory",
        GROUP_SHARED = 2 => "GroupSharedMemory",
        NODE_INPUT = 4 => "NodeInputMemory",
        NODE_OUTPUT = 8 => "NodeOutputMemory",
    }
}

open_flags! {
    /// What the `BarrierBy*` operations wait for, and how far their fence reaches.
    pub struct BarrierSemantics(u32) {
        GROUP_SYNC = 1 => "GroupSync",
        GROUP_SCOPE = 2 => "GroupScope",
        DEVICE_SCOPE = 4 => "DeviceScope",
        REORDER_SCOPE = 8 => "ReorderScope",
    }
}
