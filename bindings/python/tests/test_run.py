import array

import dxil
import numpy as np
import pytest

SCALE = "fixtures/run/scale.cs.dxil"


def scale(**changes):
    resources = {
        "Settings": {"gain": 2, "count": 4},
        "samples": np.arange(4, dtype=np.float32),
        "scaled": np.zeros(4, np.float32),
        **changes,
    }
    dxil.Shader(SCALE).run({name: it for name, it in resources.items() if it is not None})
    return resources


def test_any_buffer_will_do_by_name_or_register():
    done = scale(scaled=None, u0=array.array("f", [0] * 4), samples=np.ones(8, np.float32)[::2])
    assert list(done["u0"]) == [2, 2, 2, 2]


def test_a_cbuffer_can_be_an_array_of_structs():
    settings = np.array([(3, 2)], [("gain", "f4"), ("count", "u4")])
    assert scale(Settings=settings)["scaled"].tolist() == [0, 3, 0, 0]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"samples": np.zeros(4)}, r"samples \(t0\).*64 bits"),
        ({"samples": None, "scaled": None}, r"samples \(t0\).*\nscaled \(u0\)"),
        ({"sample": b""}, "no resource"),
        ({"scaled": bytes(16)}, "writable"),
        ({"scaled": [0.0] * 4}, "is a list"),
        ({"Settings": {"gian": 1}}, "gian"),
    ],
)
def test_a_wrong_binding_is_named(changes, words):
    with pytest.raises(dxil.Error, match=words):
        scale(**changes)


def test_a_run_that_is_stopped_is_an_error():
    resources = {"Settings": {}, "samples": bytes(16), "scaled": bytearray(16)}
    with pytest.raises(dxil.Error, match="max_steps") as caught:
        dxil.Shader(SCALE).run(resources, max_steps=1)
    assert caught.value.kind == "limit"


def test_pixels_sample_a_texture():
    shader = dxil.Shader("fixtures/run/cutout.ps.dxil")
    quad = [{"TEXCOORD": (x, y)} for y in (0.25, 0.75) for x in (0.25, 0.75)]
    resources = {"image": np.array([[0, 51], [102, 255]], np.uint8), "Cutoff": {"least": 0.1}}
    outputs = shader.run(resources, inputs=quad).outputs
    assert outputs[0] is None
    assert outputs[3]["SV_TARGET0"][:2] == pytest.approx([1, 0.6])

    resources["nearest"] = dxil.Sampler("MIN_MAG_MIP_LINEAR", address="WRAP")
    (corner,) = shader.run(resources, inputs=[{"TEXCOORD": (0, 0)}]).outputs
    assert corner["SV_TARGET0"][0] == pytest.approx(0.4)


def test_a_pipeline_file():
    done = dxil.Shader(SCALE).run_pipeline("fixtures/run/scale.yaml")
    assert done
    assert done.buffers[2].data == [[2.5, 5, -10, 0]]
