"""Many single bodies share a table of their pairs, which gives the bits of the written-out forces."""

import random

import pytest

import animc
from animc.bind.physics import forces
from animc.expr.derivatives import derivative
from animc.expr.program import Program

ATTRACTION = {"type": "attraction", "softening": "2 + t", "strength": 900}
MIXED = [{"type": "gravity"}, {"type": "coulomb", "strength": 5000}, ATTRACTION]


def bodies(count, charged=False, **keys):
    rng = random.Random(count)
    return [
        {
            "type": "circle",
            "id": f"b{number}",
            "at": [rng.uniform(0, 600), rng.uniform(0, 300)],
            "mass": rng.uniform(1, 9),
            **({"charge": rng.uniform(-2, 2)} if charged else {}),
            **keys,
        }
        for number in range(count)
    ]


def scene(objects, laws):
    return animc.load({"duration": 0.1, "dt": 0.02, "forces": laws, "objects": objects})


def both_ways(monkeypatch, work):
    results = []
    for many in 0, 1e9:
        monkeypatch.setattr(forces, "_MANY_PAIRS", many)
        results.append(work())
    return results


@pytest.mark.slow
@pytest.mark.parametrize("laws", [[ATTRACTION], MIXED])
@pytest.mark.parametrize("mixed", [False, True])
def test_a_table_gives_the_same_bits(monkeypatch, laws, mixed):
    objects = bodies(5, charged=laws is MIXED)
    if mixed:
        objects[1] |= {"events": [{"at": 0.05, "remove": True}], "acceleration": [3, 4]}
        charge = {"charge": 3} if laws is MIXED else {}
        objects[3:3] = [
            {"type": "circle", "count": 2, "at": ["50 + 70*index", 9], "mass": 2, **charge},
            {"type": "circle", "at": ["300 + 90*t", 200], **charge},
        ]
    formulas = ["b0.at", "b4.velocity", "b2.acceleration", "b3.weight"]

    def values():
        return {name: column.tolist() for name, column in scene(objects, laws).data(*formulas).items()}

    tabulated, written_out = both_ways(monkeypatch, values)
    assert tabulated == written_out
    assert tabulated["b0.at"][0] != tabulated["b0.at"][-1]


def test_a_tabulated_force_has_a_derivative(monkeypatch):
    def slope():
        loaded = scene(bodies(3), [ATTRACTION])._scene
        motion = loaded.plan.scene.binding.system.motions[0]
        rate = derivative(motion.acceleration, {motion.position: motion.acceleration.graph.number(1)})
        return Program([rate])(loaded.run.at(0.0))[0]

    tabulated, written_out = both_ways(monkeypatch, slope)
    assert tabulated == written_out != 0


def test_bodies_in_one_place_get_the_same_error(monkeypatch):
    def message():
        with pytest.raises(animc.AnimcError) as caught:
            scene(bodies(3, at=[5, 5]), [{"type": "attraction"}]).data()
        return str(caught.value)

    tabulated, written_out = both_ways(monkeypatch, message)
    assert tabulated == written_out
    assert "divides by zero" in tabulated


@pytest.mark.slow
def test_a_free_body_diagram_shows_the_same_arrows(monkeypatch):
    objects = [*bodies(4, charged=True), {"type": "free_body", "of": "b1"}]
    tabulated, written_out = both_ways(monkeypatch, lambda: scene(objects, MIXED).frame(0.05).tobytes())
    assert tabulated == written_out


def test_formulas_grow_with_the_bodies_and_not_with_their_pairs():
    few, many = (scene(bodies(count), [ATTRACTION])._scene for count in (20, 40))
    assert len(many.plan.scene.graph._nodes) < 2.1 * len(few.plan.scene.graph._nodes)
