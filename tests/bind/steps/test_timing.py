"""When steps begin and end, and what t is meanwhile. Expected values are closed forms."""

import math
import pickle
import random
import warnings

import pytest

from animc.text.speaking_time import speaking_time
from tests.scenes import error, findings, load, read

THROW = """
params: {alpha: 50°, g: 9.81}
view: {x: [0, 42], y: [0, 16]}
objects:
  - {type: circle, id: ball, radius: 0.6, velocity: {speed: 20, angle: alpha}, acceleration: [0, -g]}
  - {type: rect, id: a, size: 1}
  - {type: rect, id: b, size: 1}
"""
RISE = 20 * math.sin(math.radians(50)) / 9.81


def story(*steps, top=THROW, **options):
    return load(top + "steps:\n" + "".join(f"  - {step}\n" for step in steps), **options)


def ends(scene):
    return [float(step.end) for step in scene._scene.plan.storyboard.steps]


def t_at(scene, time):
    loaded = scene._scene
    return loaded.takes[loaded.lazy_run.take_number(time)].run.clock.t_at(time)


@pytest.mark.parametrize(
    ("step", "seconds"),
    [
        ("show: a", 1),
        ("{show: a, duration: 0.25, wait: 2}", 2.25),
        ("{show: [a, b, ball], stagger: 0.5}", 2),
        ("{show: a, effect: none, wait: 0.5}", 0.5),
        ("highlight: a", 1),
        ("wait: 500ms", 0.5),
        ("run: 3", 3),
        ("{run: 3, speed: 0.5, show: a}", 6),
        ("{run: 3, duration: 2}", 2),
        ("say: Hi.", 1.5 + 0.1),
        ("{say: Hi., run: 4, wait: 1}", 5),
        (
            "{say: This takes longer to say than to show., show: a}",
            speaking_time("This takes longer to say than to show."),
        ),
    ],
)
def test_the_length_of_a_step(step, seconds):
    scene = story(step)
    assert ends(scene) == [pytest.approx(seconds)]
    assert scene.duration == pytest.approx(seconds + 1)  # the hold


def test_without_a_run_t_is_the_videos_time():
    assert t_at(story("wait: 2", "show: a"), 2.5) == 2.5


def test_t_stands_still_between_runs_and_can_go_back():
    scene = story("wait: 1", "{run: 2, speed: 2}", "wait: 1", "run: {to: 0.5}", "run: 1")
    assert ends(scene) == [1, 2, 3, 4.5, 5.5]
    assert [t_at(scene, time) for time in (0.5, 1.5, 2, 2.9, 4, 4.5, 5.5)] == [0, 1, 2, 2, 1, 0.5, 1.5]


def test_until_ends_at_the_instant():
    scene = story("wait: 1", "run: {until: ball.vy < 0}", "wait: 1", "{run: {until: ball.y < 0}, speed: 0.5}")
    assert ends(scene) == pytest.approx([1, 1 + RISE, 2 + RISE, 2 + 3 * RISE], abs=2e-6)
    assert t_at(scene, 1.5 + RISE) == pytest.approx(RISE, abs=1e-12)
    assert read(scene, "ball.x", "end") == pytest.approx(400 * math.sin(math.radians(100)) / 9.81, abs=1e-9)


def test_until_waits_for_the_next_time_also_after_a_rewind():
    top = "model: {x'': -x, x(0): 1}\nevents: [{id: turn, when: x' > 0}]\n"
    steps = (
        "run: {until: x < 0}",
        "run: {until: x < 0}",
        "run: {to: 0}",
        "run: {until: turn}",
        "run: {until: turn}",
    )
    found = [step.timing.t_to for step in story(*steps, top=top)._scene.plan.storyboard.steps]
    assert found == pytest.approx([math.pi / 2, 5 * math.pi / 2, 0, math.pi, 3 * math.pi], abs=1e-7)


def test_until_sees_a_condition_that_a_bounce_undoes_at_once():
    top = "model: {y'': -10, y(0): 5}\nevents: [{when: y < 0, set: {y': -0.5*y'}}]\n"
    assert ends(story("run: {until: y < 0}", "run: {until: y < 0}", top=top)) == pytest.approx(
        [1, 2], abs=2e-6
    )


@pytest.mark.slow
@pytest.mark.parametrize("speed", [4, 5, 4.1, 3.3, 7.7])
def test_what_an_until_waited_for_holds_while_t_stands_still(speed):
    """With round numbers, it comes just as a step of the simulation ends."""
    top = f"""
view: {{x: [0, 16], y: [0, 9]}}
model: {{n(0): 0}}
events: [{{id: tick, when: t > 1/{speed}, set: {{n: 1}}}}]
objects:
  - {{type: circle, id: a, at: [2, 4], radius: 0.5, velocity: [{speed}, 0], collide: true}}
  - {{type: circle, id: b, at: [8, 4], radius: 0.5, mass: 1, collide: true, edges: bounce}}
"""
    steps = "run: {until: tick}", "run: {until: b.vx > 0}", "run: {until: b.vx < 0}"
    for count, (formula, expected) in enumerate([("n", 1), ("b.vx", speed), ("b.vx", -speed)], 1):
        assert read(story(*steps[:count], top=top), formula, "end") == pytest.approx(expected)


def test_t_keeps_its_speed_exactly_in_a_run_of_any_length():
    scene = story("wait: 1", "{run: {until: ball.vy < 0}, speed: 0.5}", "run: {to: 0}")
    assert [t_at(scene, time) for time in (1.5, 2, 4)] == [0.25, 0.5, 1.5]
    assert t_at(scene, ends(scene)[1] + 1) == pytest.approx(RISE - 1, abs=1e-12)


@pytest.mark.parametrize(("tau", "speed"), [("1e-9", "1ns"), ("1e-3", "1ms"), ("1.8e11", "5000 years")])
def test_runs_on_any_time_scale(tau, speed):
    scene = story(f"{{run: {{until: n < 0.5}}, speed: {speed}}}", top=f"model: {{n': -n/{tau}, n(0): 1}}\n")
    assert scene._scene.run.last_t == pytest.approx(float(tau) * math.log(2), rel=1e-8)


def test_the_default_dt_follows_the_least_written_speed():
    scene = story("{run: 1, speed: 0.25}", "{run: 1, speed: 2}", "run: 1")
    assert read(scene, "dt") == 0.25 / 120


def test_a_stop_ends_a_run_and_later_ones_are_warned_of():
    text = THROW + "events: [{when: ball.y < 0, stop: true}]\nsteps: [{run: 10}, {run: {until: ball.x > 99}}]"
    scene, found = findings(text)
    assert ends(scene) == pytest.approx([2 * RISE, 2 * RISE], abs=2e-6)
    assert len(found) == 1 and "t stays at" in found[0]


def test_a_rerun_has_the_files_params_and_its_own():
    flight = "run: 2*20*sin(alpha)/g"
    scene = story(flight, f"{{rerun: {{alpha: 30}}, {flight}}}", f"{{rerun: {{g: g/2}}, {flight}}}")
    lengths = [step.timing.t_to for step in scene._scene.plan.storyboard.steps]
    assert lengths == pytest.approx([2 * RISE, 20 / 9.81, 4 * RISE])
    assert t_at(scene, ends(scene)[0]) == 0
    assert read(scene, "alpha") == pytest.approx(math.radians(50))  # data see the first run
    assert scene.data("t")["t"][-1] == pytest.approx(2 * RISE)


def test_a_take_without_a_run_may_have_conditions_on_t():
    assert ends(story("wait: 1", "{rerun: {}, run: {until: t > 2}}")) == pytest.approx([1, 3])


def test_a_rerun_without_runs_restarts_t():
    scene = story("wait: 2", "{rerun: {}, wait: 2}")
    assert [t_at(scene, time) for time in (1.5, 2, 3.5)] == [1.5, 0, 1.5]


def test_a_rerun_keeps_the_seed():
    scene = story(
        "run: 1", "{rerun: {k: 2}, run: 1}", top="params: {k: 1}\nmodel:\n  x(0): random(0, 1)\n  x': k\n"
    )
    first, second = (
        take.run.at(0.0)[take.run.plan.binding.system.shown[0].index] for take in scene._scene.takes
    )
    assert first == second


def test_ids_and_events_give_video_times():
    top = THROW + "events: [{id: top, when: ball.vy < 0}]\n"
    scene = story("wait: 2", "{id: flight, run: 3, speed: 0.5}", top=top)
    assert [read(scene, name) for name in ("flight.start", "flight.end", "duration")] == [2, 8, 8]
    assert read(scene, "top.time") == pytest.approx(2 + 2 * RISE)


def test_a_written_duration_cuts_or_holds():
    assert story("run: 3", duration=2)._scene.run.last_t == 2
    held = story("run: 3", duration=5)
    assert (held.duration, t_at(held, 4.5)) == (6, 3)


def test_a_worker_gets_the_times_without_searching_again(monkeypatch):
    scene = story("run: {until: ball.vy < 0}", "{rerun: {alpha: 30°}, run: {until: ball.vy < 0}}")._scene
    scene.simulate()
    monkeypatch.setattr("animc.simulate.run.Run.simulate", None)
    copy = pickle.loads(pickle.dumps(scene))
    assert [take.run.last_t for take in copy.takes] == [take.run.last_t for take in scene.takes]
    assert copy.duration == scene.duration


@pytest.mark.parametrize("seed", range(3))
def test_an_inserted_sentence_only_moves_what_follows(seed):
    rng = random.Random(seed)
    steps = rng.choices(["run: 0.3", "wait: 0.7", "say: A few words.", "highlight: a", "run: {to: 0.1}"], k=8)
    steps = [f"{{{step}, wait: 0.1}}" if "wait" not in step else step for step in steps]
    place, added = rng.randrange(8), speaking_time("One more thing to say.")
    with warnings.catch_warnings(action="ignore"):
        before = ends(story(*steps))
        after = ends(story(*steps[:place], "say: One more thing to say.", *steps[place:]))
    assert after[:place] == before[:place]
    assert after[place + 1 :] == pytest.approx([end + added for end in before[place:]])


def test_an_until_that_never_comes_names_its_range():
    found = str(error(THROW + "steps: [{run: 1}, {run: {until: ball.y > 100, limit: 5}}]"))
    assert "between t = 1 s and 6 s" in found and "ball.y > 100" in found and '"limit"' in found


def test_without_a_written_speed_dt_is_as_ever():
    assert read(story("run: 1", "{run: 1, duration: 4}"), "dt") == 1 / 120


def test_an_until_has_a_minute_of_video_by_default():
    assert ends(story("{run: {until: t > 29.5}, speed: 0.5}", top="dt: 1\n")) == pytest.approx([59])
    assert "and 30 s" in str(error("dt: 1\nsteps: [{run: {until: t > 30.5}, speed: 0.5}]"))


def test_checks_see_the_first_run():
    def failures(expected):
        top = f"params: {{k: 3}}\nmodel: {{x': k}}\nchecks: [{{expect: x, near: {expected}}}]\n"
        return len(list(story("run: 1", "{rerun: {k: 7}, run: 1}", top=top)._scene.failed_checks()))

    assert (failures(3), failures(7)) == (0, 1)


def test_a_question_needs_no_quotes():
    assert ends(story("{say: Where will the ball come down?, wait: 1}")) == pytest.approx(
        [speaking_time("Where will the ball come down?") + 1]
    )
