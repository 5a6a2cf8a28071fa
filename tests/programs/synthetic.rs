//! Shaders of any size, each of which grows in one way.

use dxil_bitcode::{Layout, Module};

/// What a shader has many of.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// One block of look-alike arithmetic.
    Instructions,
    /// A chain of branches, each joined by a phi.
    Blocks,
    /// A chain of metadata nodes, each inside the one before.
    Nodes,
    /// Buffers, each written once.
    Resources,
    /// A library's chain of functions, each calling the next.
    Functions,
}

impl Shape {
    pub const ALL: [Self; 5] = [
        Self::Instructions,
        Self::Blocks,
        Self::Nodes,
        Self::Resources,
        Self::Functions,
    ];

    /// Bitcode with `count` of the thing, and a buffer `b0` at `u0`. It computes with `constant`.
    pub fn bitcode(self, count: usize, constant: u32) -> Vec<u8> {
        let text = self.text(count, constant);
        let module = Module::parse_text(text.as_bytes()).unwrap();
        module.write(&Layout::default()).unwrap()
    }

    fn text(self, count: usize, constant: u32) -> String {
        let mut shader = Text {
            result: format!("%v{count}"),
            buffers: 1,
            ..Text::default()
        };
        let each = |piece: fn(usize, usize) -> String| -> String {
            (0..count).map(|n| piece(n, n + 1)).collect()
        };
        match self {
            Self::Instructions => {
                shader.code = each(|n, next| format!("%v{next} = mul i32 %v{n}, %id\n"));
            }
            Self::Blocks => {
                let diamonds = count / 2;
                shader.code = "br label %join0\njoin0:\n".into();
                shader.code.extend((0..diamonds).map(diamond));
                shader.result = format!("%v{diamonds}");
            }
            Self::Nodes => {
                let chain = each(|n, next| format!("!{} = !{{!{}}}\n", n + 100, next + 100));
                let last = count + 100;
                shader.after = format!("!llvm.chain = !{{!100}}\n{chain}!{last} = !{{}}\n");
                shader.result = "%v0".into();
            }
            Self::Resources => {
                shader.code = (1..count).map(|n| store(n, "%v0")).collect();
                (shader.buffers, shader.result) = (count, "%v0".into());
            }
            Self::Functions => return library(count, constant),
        }
        shader.compute(constant)
    }
}

#[derive(Default)]
struct Text {
    code: String,
    result: String,
    buffers: usize,
    after: String,
}

const START: &str = r#"
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }
"#;

const STORE: &str = "
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) #2
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind }
";

impl Text {
    fn compute(self, constant: u32) -> String {
        let (code, after, last_store) = (self.code, self.after, store(0, &self.result));
        let resources = resources(self.buffers, "undef");
        // Raw buffers, and whether there are more than eight of them.
        let flags = if self.buffers > 8 { 0x8010 } else { 0x10 };
        format!(
            r#"{START}
define void @main() {{
%id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
%v0 = add i32 %id, {constant}
{code}{last_store}ret void
}}
declare i32 @dx.op.threadId.i32(i32, i32) #0
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #1
{STORE}
attributes #0 = {{ nounwind readnone }}
!dx.version = !{{!0}}
!dx.valver = !{{!1}}
!dx.shaderModel = !{{!2}}
!dx.entryPoints = !{{!3}}
!0 = !{{i32 1, i32 0}}
!1 = !{{i32 1, i32 9}}
!2 = !{{!"cs", i32 6, i32 0}}
!3 = !{{void ()* @main, !"main", null, !10, !4}}
!4 = !{{i32 0, i64 {flags}, i32 4, !5}}
!5 = !{{i32 64, i32 1, i32 1}}
{resources}{after}"#
        )
    }
}

fn library(count: usize, constant: u32) -> String {
    let call = |n: usize| {
        let next = n + 1;
        format!("define void @f{n}(i32 %v) {{\ncall void @f{next}(i32 %v)\nret void\n}}\n")
    };
    let chain: String = (0..count).map(call).collect();
    let (resources, store) = (resources(1, "@b0"), store_through(0, "%sum"));
    let buffer = "%struct.RWByteAddressBuffer";
    let create = "%dx.types.Handle @dx.op.createHandleForLib.struct.RWByteAddressBuffer";
    format!(
        r#"{START}
@b0 = external constant {buffer}
{chain}
define void @f{count}(i32 %v) {{
%sum = add i32 %v, {constant}
%buffer = load {buffer}, {buffer}* @b0
%h0 = call {create}(i32 160, {buffer} %buffer)
{store}ret void
}}
declare {create}(i32, {buffer}) #1
{STORE}
!dx.version = !{{!0}}
!dx.valver = !{{!1}}
!dx.shaderModel = !{{!2}}
!dx.entryPoints = !{{!3}}
!0 = !{{i32 1, i32 3}}
!1 = !{{i32 1, i32 9}}
!2 = !{{!"lib", i32 6, i32 3}}
!3 = !{{null, !"", null, !10, !4}}
!4 = !{{i32 0, i64 16}}
{resources}"#
    )
}

fn diamond(n: usize) -> String {
    let next = n + 1;
    format!(
        "%c{n} = icmp ult i32 %v{n}, %id
br i1 %c{n}, label %then{n}, label %join{next}
then{n}:
%m{n} = mul i32 %v{n}, %id
br label %join{next}
join{next}:
%v{next} = phi i32 [ %m{n}, %then{n} ], [ %v{n}, %join{n} ]
"
    )
}

fn store(n: usize, value: &str) -> String {
    let create = "call %dx.types.Handle @dx.op.createHandle";
    let store = store_through(n, value);
    format!("%h{n} = {create}(i32 57, i8 1, i32 {n}, i32 {n}, i1 false)\n{store}")
}

fn store_through(n: usize, value: &str) -> String {
    let (call, none) = ("call void @dx.op.bufferStore.i32", "i32 undef");
    let values = format!("i32 {value}, {none}, {none}, {none}");
    format!("{call}(i32 69, %dx.types.Handle %h{n}, i32 0, {none}, {values}, i8 1)\n")
}

/// `!10` is the resources. Their records are numbered above every other node.
fn resources(count: usize, symbol: &str) -> String {
    let node = |n: usize| format!("!{}", n + 100_000_000);
    let record = |n: usize| {
        let (node, symbol) = (node(n), format!("%struct.RWByteAddressBuffer* {symbol}"));
        let kind = "i32 11, i1 false, i1 false, i1 false, null";
        format!("{node} = !{{i32 {n}, {symbol}, !\"b{n}\", i32 0, i32 {n}, i32 1, {kind}}}\n")
    };
    let list = (0..count).map(node).collect::<Vec<_>>().join(", ");
    let records: String = (0..count).map(record).collect();
    format!(
        "!dx.resources = !{{!10}}\n!10 = !{{null, !11, null, null}}\n!11 = !{{{list}}}\n{records}"
    )
}
