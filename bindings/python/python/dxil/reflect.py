"""What a shader asks of the application: the fields of `dxil-dump --json`.

`docs/reflection.schema.json` says what each means.
"""

from __future__ import annotations

from dxil._record import Record


class Reflection(Record):
    """All that an application needs to know of a shader."""

    compiler: str | None
    debug_name: str | None
    digest: str | None
    dxil_version: str | None
    entry_points: list[EntryPoint]
    exports: list[Export]
    features: list[str]
    file: str
    flags: list[str]
    format: int
    hash: str | None
    heap_accesses: list[HeapAccess] | None
    parts: list[PartInfo]
    payloads: list[Payload]
    resources: list[Resource]
    root_signature: RootSignatureInfo | None
    shader_model: str | None
    stage: str | None
    stripped: bool
    subobjects: list[Subobject]
    validator_version: str | None


class ArrayLayout(Record):
    """The extent of an array."""

    dimensions: list[int]
    stride: int


class Bits(Record):
    """Where a bitfield is in its integer."""

    offset: int
    width: int


class DispatchGridField(Record):
    """Where a record holds the dispatch grid."""

    component_type: str
    components: int
    offset: int


class EntryPoint(Record):
    """An entry point, with the properties that its stage has."""

    attribute_size: int | None
    domain: str | None
    early_depth_stencil: bool | None
    group_shared_limit: int | None
    input_control_points: int | None
    input_primitive: str | None
    inputs: list[SignatureElement]
    instances: int | None
    max_primitives: int | None
    max_tess_factor: float | None
    max_vertices: int | None
    name: str
    node: Node | None
    output_control_points: int | None
    output_topology: str | None
    outputs: list[SignatureElement]
    partitioning: str | None
    patch_constant_function: str | None
    patch_constants: list[SignatureElement] | None
    payload_size: int | None
    primitives: list[SignatureElement] | None
    root_signature: RootSignatureInfo | None
    stage: str
    stream_mask: int | None
    threads: list[int] | None
    unknown_tags: list[int] | None
    wave_size: WaveSize | None


class Export(Record):
    """A function that a library exports."""

    mangled_name: str
    name: str
    parameters: list[Parameter] | None
    result: Parameter | None
    stage: str


class Field(Record):
    """A member of a buffer or struct."""

    array: ArrayLayout | None
    bits: Bits | None
    fields: list[Field] | None
    name: str
    offset: int
    shape: Shape | None
    size: int
    type: str
    used: bool | None


class HeapAccess(Record):
    """A type of descriptor that the code takes from a heap by index."""

    access: str
    class_: str
    component_type: str | None
    components: int | None
    feedback: str | None
    kind: str
    sample_count: int | None
    sampler: str | None
    size: int | None
    stride: int | None
    uav_flags: list[str] | None


class Node(Record):
    """A node of a work graph."""

    dispatch_grid: list[int] | None
    id: NodeId | None
    inputs: list[NodePort]
    is_program_entry: bool
    launch: str
    local_root_arguments_table_index: int | None
    max_dispatch_grid: list[int] | None
    max_recursion_depth: int | None
    outputs: list[NodePort]
    shares_input_of: NodeId | None


class NodeId(Record):
    """The name of a node in a work graph."""

    index: int
    name: str


class NodePort(Record):
    """An input or output of a node."""

    allows_sparse_nodes: bool | None
    array_size: int | None
    dispatch_grid: DispatchGridField | None
    flags: list[str]
    kind: str
    max_records: int | None
    max_records_shared_with: int | None
    record_alignment: int | None
    record_size: int | None
    target: NodeId | None


class Parameter(Record):
    """A parameter or the result of a library's function."""

    dimensions: list[int] | None
    direction: str
    row_major: bool | None
    semantic: str | None
    type: str


class PartInfo(Record):
    """A part of the file."""

    offset: int
    size: int
    tag: str
    fault: str | None


class Payload(Record):
    """A ray payload with access qualifiers."""

    fields: list[PayloadField]
    name: str
    size: int


class PayloadField(Record):
    """Which stages may touch a member of a ray payload."""

    name: str | None
    offset: int
    read: list[str]
    write: list[str]


class RegisterRange(Record):
    """Registers that a root parameter serves."""

    class_: str
    count: int | None
    offset: int | None
    register: int
    space: int


class Resource(Record):
    """A resource that the application binds."""

    access: str | None
    class_: str
    component_type: str | None
    components: int | None
    count: int | None
    feedback: str | None
    fields: list[Field] | None
    id: int
    kind: str
    name: str | None
    register: int
    sample_count: int | None
    sampler: str | None
    size: int | None
    space: int
    stride: int | None
    type: str | None
    uav_flags: list[str] | None


class RootParameterInfo(Record):
    """A root parameter."""

    constants: int | None
    hlsl: str
    kind: str
    ranges: list[RegisterRange]
    visibility: str


class RootSignatureInfo(Record):
    """A root signature."""

    flags: list[str]
    parameters: list[RootParameterInfo]
    static_samplers: list[StaticSamplerInfo]
    version: str


class Shape(Record):
    """The components of a scalar, vector or matrix."""

    columns: int
    matrix_stride: int | None
    row_major: bool | None
    rows: int
    scalar: str
    scalar_size: int


class SignatureElement(Record):
    """An input or output, of one row or several."""

    columns: int
    component_type: str
    indices: list[int]
    interpolation: str
    mask: int
    register: int | None
    rows: int
    semantic: str
    stream: int
    system_value: str
    used_mask: int | None


class StaticSamplerInfo(Record):
    """A static sampler."""

    hlsl: str
    register: int
    space: int
    visibility: str


class Subobject(Record):
    """A piece of a state object, with the properties that its kind has."""

    any_hit: str | None
    closest_hit: str | None
    exports: list[str] | None
    flags: list[str] | None
    hit_group_type: str | None
    intersection: str | None
    kind: str
    max_attribute_size: int | None
    max_payload_size: int | None
    max_trace_recursion_depth: int | None
    name: str
    root_signature: RootSignatureInfo | None
    subobject: str | None


class WaveSize(Record):
    """The wave sizes that an entry point accepts."""

    max: int
    min: int
    preferred: int | None
