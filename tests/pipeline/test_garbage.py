import gc
import pickle
import weakref

import pytest

from animc.gc_tuning import Sweeper
from animc.pipeline import scene_film

SCENE = {"duration": 1, "objects": [{"type": "circle", "count": 9, "velocity": ["index", 1], "trail": True}]}


@pytest.mark.parametrize("arrives", ["loaded", "pickled"])
def test_opening_a_scene_frees_the_one_before(monkeypatch, arrives):
    monkeypatch.setattr(scene_film, "free_earlier_scenes", Sweeper(clock=lambda: 0.0))
    film = scene_film.load_film(SCENE, {})
    film.camera((64, 36), True)(film.duration)
    sent, run = pickle.dumps(film), weakref.ref(film.run)
    gc.collect()  # which makes it old, as in a long render, so that only a full search finds it
    del film
    if arrives == "loaded":
        scene_film.load_film(SCENE, {})
    else:
        pickle.loads(sent)
    assert run() is None


def searches(monkeypatch, scene_seconds, search_seconds, scenes):
    """The numbers of the scenes that a search comes before."""
    now, number, found = [0.0], [0], []

    def collect():
        now[0] += search_seconds
        found.append(number[0])

    monkeypatch.setattr(gc, "collect", collect)
    sweep = Sweeper(clock=lambda: now[0])
    for _ in range(scenes):
        sweep()
        now[0] += scene_seconds
        number[0] += 1
    return found


def test_a_search_comes_before_every_long_scene_but_the_first(monkeypatch):
    assert searches(monkeypatch, scene_seconds=1, search_seconds=0.01, scenes=4) == [1, 2, 3]


def test_searching_a_large_process_takes_a_twentieth_of_the_time(monkeypatch):
    assert searches(monkeypatch, scene_seconds=1, search_seconds=1, scenes=50) == [1, 20, 39]


def test_a_program_that_has_turned_collecting_off_is_left_alone(monkeypatch):
    monkeypatch.setattr(gc, "isenabled", lambda: False)
    assert searches(monkeypatch, scene_seconds=1, search_seconds=0.01, scenes=4) == []
