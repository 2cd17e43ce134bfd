"""Graphs and runs hold no reference cycles, so that dropping them frees them without the garbage collector."""

import gc
import weakref

import numpy as np
import pytest

import animc
from animc.expr import stateful_ops
from animc.expr.graph import Graph
from animc.expr.program import Program, program_for
from animc.expr.state import HISTORY, Roster
from animc.simulate.accuracy.guard import simulate

SCENES = {
    "refined step": {"model": {"x''": "-1e5*x", "x(0)": 1}},
    "failed attempts": {"duration": 0.2, "model": {"x'": "-1e4*x", "x(0)": 1}},
    "adaptive": {"integrator": "adaptive", "model": {"x''": "-x + (1 if t < 0.5 else 0)", "x(0)": 1}},
    "particles": {"objects": [{"type": "circle", "emit": {"rate": 20, "life": 0.3}, "velocity": [9, 0]}]},
    "collisions": {
        "objects": [
            {
                "type": "circle",
                "count": 2,
                "at": ["100*index", 0],
                "velocity": ["-200*index", 0],
                "collide": True,
            }
        ]
    },
}


@pytest.fixture(autouse=True)
def without_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def cyclic_garbage():
    """The names of the types that only the collector could free."""
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    names = {type(item).__qualname__ for item in gc.garbage}
    gc.garbage.clear()
    return names


def test_a_graph_is_freed_with_its_nodes_slots_and_programs():
    graph = Graph()
    copies = graph.population("ball", None, dynamic=False)
    doubled = graph.read(copies.index) * 2 + graph.t
    total = stateful_ops.reduce("sum", stateful_ops.each(doubled, copies), copies, None)
    state = [1.0] * len(graph.slots)
    state[copies.roster.index] = Roster(np.arange(3), np.zeros(3, int))
    state[copies.index.index] = np.arange(3.0)
    assert program_for((total,))(state) == Program([total])(state) == (9.0,)
    del graph, copies, doubled, total, state
    assert cyclic_garbage() == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENES)
def test_simulating_leaves_nothing_for_the_collector(name):
    loaded = animc.load({"duration": 1} | SCENES[name])._scene
    given = loaded.layout.given()
    simulate(loaded.plan, given)  # for the imports that it makes
    gc.collect()
    run = simulate(loaded.plan, given)
    run.at(run.last_t / 3)
    del run
    assert cyclic_garbage() == set()


def test_a_state_can_look_back_after_its_run_is_gone():
    loaded = animc.load({"duration": 1, "model": {"x'": 2}})._scene
    x = Program([loaded.plan.formula("x")])
    run = simulate(loaded.plan, loaded.layout.given())
    state, freed = run.at(1.0), weakref.ref(run)
    del run
    assert freed() is None
    assert x(state[HISTORY].state(0.25, state))[0] == pytest.approx(0.5)
