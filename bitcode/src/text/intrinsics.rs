//! The attributes that LLVM gives an intrinsic, whatever its declaration says.

/// The attributes of the function, and of its first parameters.
type Attributes = (&'static str, &'static [&'static str]);

const NO_CAPTURE: &str = "nocapture";

/// Attributes, and the intrinsics that have them, without `llvm.` and the overload's suffix.
const INTRINSICS: &[(Attributes, &str)] = &[
    (
        ("nounwind readnone", &[]),
        "dbg.declare dbg.value bitset.test bswap canonicalize ceil convert.from.fp16 \
         convert.to.fp16 copysign cos ctlz ctpop cttz donothing eh.sjlj.callsite eh.sjlj.lsda \
         eh.typeid.for exp exp2 expect fabs floor fma fmuladd frameaddress localaddress \
         localrecover log log10 log2 maxnum minnum nearbyint objectsize pow powi returnaddress \
         rint round sadd.with.overflow sin smul.with.overflow sqrt ssub.with.overflow trunc \
         uadd.with.overflow umul.with.overflow usub.with.overflow",
    ),
    (
        ("nounwind", &["", NO_CAPTURE]),
        "lifetime.start lifetime.end invariant.start",
    ),
    (
        ("nounwind", &[NO_CAPTURE, "nocapture readonly"]),
        "memcpy memmove",
    ),
    (
        ("nounwind", &[NO_CAPTURE]),
        "memset init.trampoline prefetch",
    ),
    (("nounwind", &[NO_CAPTURE, NO_CAPTURE]), "eh.begincatch"),
    (("nounwind", &["", NO_CAPTURE, NO_CAPTURE]), "gcwrite"),
    (("nounwind", &["", "", NO_CAPTURE]), "invariant.end"),
    (
        ("nounwind readonly", &[]),
        "adjust.trampoline eh.exceptioncode gcread masked.gather masked.load read_register",
    ),
    (
        ("noreturn nounwind", &[]),
        "trap eh.sjlj.longjmp longjmp siglongjmp",
    ),
    (
        ("nounwind", &[]),
        "annotation assume clear_cache convertff convertfsi convertfui convertsif convertss \
         convertsu convertuif convertus convertuu debugtrap eh.actions eh.dwarf.cfa eh.endcatch \
         eh.return.i32 eh.return.i64 eh.sjlj.functioncontext eh.sjlj.setjmp eh.unwind.init \
         experimental.gc.relocate experimental.gc.result flt.rounds gcroot instrprof.increment \
         localescape masked.scatter masked.store pcmarker ptr.annotation readcyclecounter setjmp \
         sigsetjmp stackprotector stackprotectorcheck stackrestore stacksave va_copy va_end \
         var.annotation va_start write_register",
    ),
    (
        ("", &[]),
        "experimental.gc.statepoint experimental.patchpoint.i64 experimental.patchpoint.void \
         experimental.stackmap",
    ),
];

/// The attributes of the intrinsic of this name, if it is one.
pub(super) fn attributes(name: &[u8]) -> Option<Attributes> {
    let name = name.strip_prefix(b"llvm.")?;
    let is_it = |base: &str| matches!(name.strip_prefix(base.as_bytes()), Some([] | [b'.', ..]));
    let mut groups = INTRINSICS.iter();
    Some(groups.find(|group| group.1.split(' ').any(is_it))?.0)
}
