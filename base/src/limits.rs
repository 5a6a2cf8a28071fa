//! Every limit on input. Each stands far above any real shader; `docs/limits.md` lists them.

use crate::{Result, error};

/// A bound on something that a file could otherwise make as large as it likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// The name that a refusal gives.
    pub name: &'static str,
    /// The most that is allowed.
    pub max: usize,
}

impl Limit {
    /// Refuses, by name, an amount above the limit.
    #[inline]
    pub fn check(self, amount: usize) -> Result<()> {
        if amount <= self.max {
            Ok(())
        } else {
            Err(self.exceeded())
        }
    }

    /// The refusal, for a caller that has done its own counting.
    #[cold]
    pub fn exceeded(self) -> crate::Error {
        error!(Limit: "over the limit {} of {}", self.name, self.max)
    }
}

macro_rules! limits {
    ($($(#[$doc:meta])* $name:ident = $max:expr;)*) => {
        $($(#[$doc])* pub const $name: Limit = Limit { name: stringify!($name), max: $max };)*

        /// All the limits.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    /// Bytes in one bitcode module, so that every count in it fits 32 bits.
    BITCODE_SIZE = 1 << 28;
    /// Bytes read from a pipe or a device, which need never end.
    STREAM_SIZE = 1 << 29;
    /// Bytes of source text that is searched for shaders, and of one array in it.
    SOURCE_TEXT_SIZE = 1 << 28;
    /// Bitstream blocks inside one another.
    BLOCK_NESTING = 32;
    /// Abbreviations that BLOCKINFO defines, which every block looks through. LLVM defines 16.
    SHARED_ABBREVIATIONS = 1024;
    /// Record operands per bit of a module. Abbreviations can make operands cost no bits.
    OPERANDS_PER_BIT = 2;
    /// Types inside one another, not counting the members of a named struct behind a pointer.
    TYPE_NESTING = 128;
    /// Constants inside one another.
    CONSTANT_NESTING = 128;
    /// Records in one root signature, counting again the ranges that its tables share.
    ROOT_SIGNATURE_RECORDS = 1 << 20;
    /// Bytes of a root signature's HLSL text, and of what its macros expand to.
    ROOT_SIGNATURE_TEXT = 1 << 22;
    /// Source files embedded in one shader.
    SOURCE_FILES = 1 << 20;
    /// Bytes in all the semantic names of one part, whose elements can share one long name.
    SEMANTIC_NAMES_SIZE = 1 << 24;
    /// Nodes inside one another in a `dx.*` record.
    METADATA_NESTING = 32;
    /// Operands in one `dx.*` record. A node adds 8, a string 1 for each 64 bytes, and what is
    /// shared counts once for each use.
    METADATA_OPERANDS = 1 << 22;
    /// Different names of `dx.*` metadata in one module.
    METADATA_RECORDS = 1024;
    /// Resources that one handle lists as its origins. Any further ones count as unknown.
    HANDLE_ORIGINS = 16;
    /// References followed from all of one module's functions, which can share what they refer to.
    REFERENCE_STEPS = 1 << 26;
    /// Fields in a module's cbuffers that are validated, counting each struct of an array.
    CBUFFER_FIELDS = 1 << 22;
    /// Bytes in one reflection model. A struct or name counts once for each use.
    REFLECTION_SIZE = 1 << 28;
    /// Alias scopes that a diff reads in one module. Code with any further ones counts as changed.
    ALIAS_SCOPE_STEPS = 1 << 26;
    /// Edges walked to count the live values of one module. Further values count only in their own blocks.
    LIVENESS_STEPS = 1 << 26;
    /// Different shaders with one fingerprint that `--duplicates` tells apart. Further ones get a warning.
    DUPLICATE_CANDIDATES = 64;
    /// Lines of code in one HTML report. Those of the shaders that matter least are left out.
    REPORT_LINES = 20_000;
    /// Lines of code of one shader in an HTML or Markdown report on several. The rest are counted.
    REPORT_SHADER_LINES = 300;
    /// Bytes of a Markdown report, so that GitHub takes it as a comment. What matters least is left out.
    MARKDOWN_SIZE = 65_000;
    /// Bytes of one pipeline file. More data can come from a `File`.
    PIPELINE_SIZE = 1 << 25;
    /// Bytes in all the buffers of one pipeline file.
    PIPELINE_DATA = 1 << 31;
    /// Buffers, or descriptors, in one pipeline file, counting each of an array.
    PIPELINE_DESCRIPTORS = 1 << 20;
    /// Vertices or pixels in one pipeline file, times the inputs and outputs of each.
    PIPELINE_ATTRIBUTES = 1 << 21;
    /// Steps of one attempt to prove two shaders equivalent. Past them the two are run instead.
    PROOF_STEPS = 1 << 24;
    /// Conditions that one value depends on in a proof. Past them the two are run instead.
    PROOF_DEPTH = 1024;
    /// Inputs on which two shaders are run to compare them.
    COMPARED_RUNS = 256;
    /// Steps of all those runs, after which no other is begun.
    COMPARED_STEPS = 1 << 26;
    /// Bytes of the resources that are made up for one such input. A run that needs more does not count.
    GENERATED_SIZE = 1 << 25;
    /// Scalars of one buffer's layout that are paired and given values. The rest are zero.
    BUFFER_SCALARS = 1 << 16;
    /// Bytes that one compressed section may expand to.
    DECOMPRESSED_SIZE = 1 << 27;
    /// Bytes of text for one file. Shared types and constants can double it at every level.
    OUTPUT_SIZE = 1 << 28;
    /// Bytes of one name in a comment of `--annotate`. The rest is cut off.
    ANNOTATION_NAME = 512;
    /// Bytes of a name that become an identifier of HLSL. The rest is cut off.
    HLSL_IDENTIFIER = 4096;
    /// Branches and loops inside one another in HLSL, which is as many as DXC compiles.
    HLSL_NESTING = 256;
    /// Lanes of all the vectors longer than 4 that one function of HLSL is worked out from.
    HLSL_LANES = 1 << 22;
    /// Scalars in the initializer of one variable in HLSL. One that is all zeros does not count.
    HLSL_INITIALIZER = 1 << 20;
    /// Rows of one signature that are linked to another stage. The rest, in an invalid shader, are not.
    LINKED_ROWS = 1024;
    /// Calls inside one another in a shader that is run.
    CALL_DEPTH = 64;
    /// Loops inside one another in a shader that is run.
    LOOP_DEPTH = 256;
    /// Instructions and operands of a shader that is run, with calls inlined and vectors split.
    LOWERED_SIZE = 1 << 24;
    /// Bytes of one thread's variables, of groupshared memory, or of constant tables.
    VARIABLES_SIZE = 1 << 24;
    /// Bytes of the values and variables of all the threads that one core runs at once.
    MACHINE_SIZE = 1 << 30;
    /// Steps of the threads that run at once, in units of 2^20. `--max-steps` replaces it.
    GROUP_MEGASTEPS = 1 << 12;
    /// Steps of a whole run, in units of 2^20. `--max-steps` replaces it.
    RUN_MEGASTEPS = 1 << 20;
    /// Fields of a cbuffer whose layout is compared between stages. With more, a note says it was not.
    LINKED_FIELDS = 1 << 16;
    /// Findings that a report lists for one rule. The rest are counted.
    FINDINGS_PER_RULE = 100;
    /// Bytes of one finding's message, name or instruction. The rest is cut off.
    FINDING_TEXT = 2048;
    /// Results in one SARIF log, as GitHub allows. The rest, warnings first, are counted.
    SARIF_RESULTS = 25_000;
}

/// Stack for each thread: several times what the limits on nesting need in a debug build.
#[doc(hidden)]
pub const STACK_SIZE: usize = 8 << 20;
