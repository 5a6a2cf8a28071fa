import json
import pickle
import sys
import threading
import typing
from pathlib import Path

import dxil
import pytest

DECAL = "fixtures/forms/decal.dxil"


def test_a_path_and_bytes_give_dxcs_listing():
    listing = Path("fixtures/forms/decal.listing").read_text()
    data = Path(DECAL).read_bytes()
    for source in (DECAL, Path(DECAL), data, bytearray(data), "fixtures/forms/decal.h"):
        assert dxil.Shader(source).listing() == listing


def test_reflection_has_the_json_as_attributes():
    reflection = dxil.Shader(DECAL).reflection()
    tint = reflection.resources[0]
    assert (reflection.stage, reflection.file) == ("pixel", DECAL)
    assert (tint.name, tint.class_, getattr(tint, "class")) == ("Tint", "cbuffer", "cbuffer")
    assert (tint.fields[2].offset, tint.fields[2].shape.columns) == (32, 2)
    assert tint.stride is None
    assert pickle.loads(pickle.dumps(tint)) == tint
    with pytest.raises(AttributeError, match="strife"):
        _ = tint.strife


@pytest.mark.parametrize("path", [DECAL, "fixtures/forward_pbr.basic.dxil"])
def test_bindings_that_are_read_first_are_those_of_the_whole(path):
    names = ["name", "class", "kind", "space", "register", "count", "stride", "id"]
    resources = dxil.Shader(path).reflection().resources
    whole = dxil.Shader(path).reflection().to_dict()["resources"]
    assert len(whole) > 1
    assert [[getattr(it, name) for name in names] for it in resources] == [
        [it.get(name) for name in names] for it in whole
    ]
    assert [it.to_dict() for it in resources] == whole


def test_the_classes_have_the_fields_of_the_schema():
    schema = json.loads(Path("docs/reflection.schema.json").read_text())
    for name, described in {"Reflection": schema, **schema["$defs"]}.items():
        if "properties" in described:
            hints = typing.get_type_hints(getattr(dxil.reflect, name))
            assert {field.removesuffix("_") for field in hints} == set(described["properties"])


def assert_declared(record):
    """Each field of the JSON is one that the class declares, all the way down."""
    declared = typing.get_type_hints(type(record))
    for name in record.to_dict():
        assert name in declared, f"{type(record).__name__}.{name}"
        value = getattr(record, name)
        for item in value if isinstance(value, list) else [value]:
            assert not isinstance(item, dict), name
            if isinstance(item, dxil.Record):
                assert_declared(item)


def test_a_diff_says_what_differs_and_shows_it():
    old = dxil.Shader("fixtures/run/scale.cs.dxil")
    new = dxil.assemble(old.listing().replace("fmul fast", "fadd fast"), like=old)
    found = dxil.diff(old, new, behaviour=True)
    assert (found.verdict, found.behaviour.verdict) == ("code", "differs")
    assert_declared(found)
    witness = found.behaviour.witness.encode()
    assert old.run_pipeline(witness)
    assert not new.run_pipeline(witness)
    assert_declared(new.run_pipeline(witness))


def test_edits_give_new_shaders():
    shader = dxil.Shader(DECAL)
    moved = shader.rebind({"decalMap": "t7,space2"})
    assert dxil.diff(DECAL, moved).changes[0].new == "t7,space2"
    assert shader.strip("reflection").reflection().stripped
    assert shader.hlsl().startswith("// dxc ")
    with pytest.warns(dxil.EditWarning, match="root signature"):
        dxil.Shader("fixtures/forms/decal-rooted.dxil").rebind({"decalMap": "t99"})


def test_validating_and_signing():
    data = bytearray(Path(DECAL).read_bytes())
    data[4:20] = bytes(16)
    unsigned = dxil.Shader(data)
    report = unsigned.validate(require_signed=True)
    assert not report
    assert report.findings[0].severity == "error"
    assert_declared(report)
    assert bytes(unsigned.sign()) == Path(DECAL).read_bytes()


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: dxil.Shader(b"text"), "not_a_shader", "not a"),
        (lambda: dxil.Shader("lost.dxil"), "file", "lost.dxil"),
        (lambda: dxil.Shader("fixtures/forms/cut-call.cso").listing(), "malformed", "part DXIL"),
        (lambda: dxil.Shader(DECAL).strip("all"), "request", "all"),
        (lambda: dxil.Shader(DECAL).validate(rules="some"), "request", "some"),
        (lambda: dxil.assemble("define void @main( {"), "malformed", "1:"),
    ],
)
def test_a_fault_is_an_error_with_a_kind(call, kind, words):
    with pytest.raises(dxil.Error, match=words) as caught:
        call()
    assert caught.value.kind == kind


def test_other_threads_go_on_during_a_call():
    shader = dxil.Shader("fixtures/forward_pbr.basic.dxil")
    has_run = threading.Event()
    gate = threading.Lock()
    gate.acquire()
    other = threading.Thread(target=lambda: (gate.acquire(), has_run.set()))
    other.start()
    # With so long an interval, the other thread runs only if a call lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        gate.release()
        assert any(shader.listing() and has_run.is_set() for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
