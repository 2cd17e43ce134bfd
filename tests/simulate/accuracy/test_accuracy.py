"""The guard on accuracy: no scene is visibly wrong in silence, and right ones are left alone."""

import json
import math
import pickle
import random
import re
import warnings

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

import animc
from animc import limits
from animc.cli.main import main
from tests.scenes import error, findings, load, read
from tests.simulate.accuracy.linear_systems import KINDS

pytestmark = pytest.mark.slow

RC = "duration: 2\nparams: {R: 1000, C: 2.9e-6}\nmodel:\n  U': (5 - U)/(R*C)\n"
SPRING = "duration: 2\nmodel: {x'': -(2*pi*20)^2*x, x(0): 1}\n"


@pytest.mark.parametrize(
    ("text", "name", "t", "right"),
    [
        (RC, "U", 2, 5),
        (RC, "U", 0.0029, 5 * (1 - 1 / math.e)),
        (RC.replace("2.9e-6", "1e-7"), "U", 2e-4, 5 * (1 - math.exp(-2))),  # overflows with the default step
        (SPRING, "x", 2, 1),
        ("duration: 60\nmodel: {x'': -(2*pi*3)^2*x, x(0): 1}", "x", 60 - 1 / 12, 0),  # errors only add up
        ("duration: 5\nclock: time/1000\nmodel: {U': (5 - U)/1e-3}", "U", 0.005, 5 * (1 - math.exp(-5))),
        ("model: {x': 2*pi*240*cos(2*pi*240*t)}", "x", 1 / 960, 1),  # the same at every stage of a step
        ("model: {x': 40*x, x(0): 1e-17}", "x", 1, 1e-17 * math.exp(40)),
        ("model: {x': (1 - x)/1e-3 if t > 0.9 else 0}", "x", 0.901, 1 - 1 / math.e),
        ("model: {y'': -10 - (1e5*y if y < 0 else 0), y(0): 0.2}", "y'^2/2 + 10*y", 0.4, 2),
    ],
)
def test_the_default_step_is_made_fine_enough(text, name, t, right):
    scene, (notice,) = findings(text)
    assert read(scene, name, t) == approx(right, rel=1e-4, abs=1e-4)
    assert notice.startswith(f"notice: {name[0]}") and "scene.yaml:" in notice
    assert scene.notices == [notice]


@pytest.mark.parametrize(
    ("model", "right"),
    [
        ("{u': '-(300 if index else 0.5)*u', u(0): 1 if index else 1e6}", math.exp(-3)),
        ("{u'': '-(120 if index else 1)^2*u', u(0): 1 if index else 1e6}", math.cos(1.2)),
    ],
)
def test_a_large_copy_does_not_hide_a_small_one(model, right):
    scene, (_,) = findings(f"objects: [{{type: circle, id: c, count: 2, model: {model}}}]")
    assert read(scene, "c[1].u", 0.01) == approx(right, rel=1e-4)


@pytest.mark.parametrize("more", ["", " - 1e-14*p'"])
def test_a_satellite_keeps_its_place(more):
    scene, (_,) = findings(f"""
        duration: 10
        simulate: 2 days
        params: {{GM: 3.986e14, R: 6.771e6}}
        model: {{p'': -GM*p/length(p)^3{more}, p(0): [R, 0], p'(0): [0, sqrt(GM/R)]}}
    """)
    angle = 172_800 * math.sqrt(3.986e14 / 6.771e6**3)
    assert read(scene, "p/R", "end") == approx([math.cos(angle), math.sin(angle)], abs=1e-3)


@pytest.mark.parametrize(
    ("model", "right"),
    [("x'': -2 if t < 2 else 0, x'(0): 4", 4), ("x'': -5 if x' > 0 else 0, x'(0): 13.9", 19.321)],
)
def test_a_leftover_velocity_does_not_add_up(model, right):
    assert read(load(f"duration: 30\nmodel: {{{model}}}"), "x", 30) == approx(right, rel=1e-3)


def test_a_long_default_step_does_not_swallow_bounces():
    scene, (_,) = findings(
        "simulate: 2 min\nmodel: {y'': -8, y(0): 1}\nevents: [{when: y < 0, set: {y': -y'}}]"
    )
    assert read(scene, "y", 120) == approx(1)


def test_a_fast_model_that_soon_stops():
    scene, (_,) = findings(
        "duration: 5\nmodel: {U': (5 - U)/1e-6}\nevents: [{id: full, when: U > 4, stop: true}]"
    )
    assert read(scene, "full.t") == approx(1e-6 * math.log(5), rel=1e-6)


def test_what_turns_too_fast_later_is_named():
    problem = str(error("model: {I': (12 - I*(10 if t < 0.01 else 1e9))/0.1}"))
    assert problem.startswith("error: I changes within about 0.1 ns from t = 10 ms")


def test_one_copy_of_many_is_enough():
    scene, (notice,) = findings("""
        objects:
          - {type: circle, id: c, count: 50, model: {u'': -(100 if index == 31 else 1)^2*u, u(0): 1}}
    """)
    assert "c.u" in notice
    assert read(scene, "c[31].u", 1) == approx(math.cos(100), abs=1e-4)


def test_copies_with_clocks_of_their_own_are_guarded():
    scene, (_,) = findings("""
        objects:
          - {type: circle, id: c, emit: {rate: 10, life: 0.5}, model: {u': -300*u, u(0): 1}}
    """)
    assert read(scene, "max(c.u)", 0.905) == approx(math.exp(-1.5), rel=1e-4)


def test_events_see_the_finer_steps_and_rules_keep_their_dt():
    scene, _ = findings("""
        model: {x'': -(2*pi*100)^2*x, x(0): 1, swings(0): 0, ticks(0): 0}
        events: [{when: x < 0, set: {swings: swings + 1}}, {every: dt, set: {ticks: ticks + 1}}]
    """)
    assert read(scene, "[swings, ticks]", 1) == [100, 120]


def test_an_eccentric_orbit_keeps_to_keplers_equation():
    e = 0.88
    scene, (_,) = findings(
        f"duration: 30\nmodel: {{r'': -r/length(r)^3, r(0): [{1 - e}, 0], r'(0): [0, sqrt({(1 + e) / (1 - e)})]}}"
    )
    data = scene.data("r.x")
    anomaly = data["t"]
    for _ in range(300):
        anomaly = data["t"] + e * np.sin(anomaly)
    assert data["r.x"] == approx(np.cos(anomaly) - e, abs=1e-3)


def test_a_near_miss_is_subdivided(monkeypatch):
    monkeypatch.setattr("animc.simulate.accuracy.step_size._BUDGET", 60_000)
    scene, (notice,) = findings(
        "duration: 3\nmodel: {r'': -r/length(r)^3, r(0): [1, 0], r'(0): [0, 0.02], E: length(r')^2/2 - 1/length(r)}"
    )
    assert "subdivided" in notice
    assert read(scene, "E", 3) == approx(0.0002 - 1, rel=1e-3)


DOUBLE_PENDULUM = """
    duration: 30
    params: {g: 9.81, l: 0.3}
    model:
      D: l*(3 - cos(2*a - 2*b))
      a'': (-3*g*sin(a) - g*sin(a - 2*b) - 2*sin(a - b)*l*(b'^2 + a'^2*cos(a - b)))/D
      b'': 2*sin(a - b)*(2*l*a'^2 + 2*g*cos(a) + l*b'^2*cos(a - b))/D
      a(0): 120°
      b(0): 120°
"""


@pytest.mark.parametrize(
    "text",
    [
        DOUBLE_PENDULUM,
        "duration: 120\nmodel: {x': 10*(y - x), y': x*(28 - z) - y, z': x*y - 8/3*z, x(0): 1}",
        "duration: 30\nforces: [{type: attraction, softening: 0.2}]\nobjects: [{type: circle, at: [1, 3], mass: 3}, {type: circle, at: [-2, -1], mass: 4}, {type: circle, at: [1, -1], mass: 5}]",
        "duration: 60\nmodel: {x'': -(2*pi*2)^2*x, x(0): 1e-12}",
        "duration: 60\nmodel: {x': 40*(sin(t) - x)}",  # its errors die away
        "duration: 10\nmodel: {x'': 1 if t < 5 else 0}",
        "duration: 20\nmodel: {a'': -9.81*sin(a), a(0): pi}",  # it falls by rounding
        "duration: 5\nmodel: {a': 1, noise': cos(a)^2 + sin(a)^2 - 1}",
        "duration: 5\nmodel: {h': -sqrt(max(h, 0)), h(0): 1}",
        "duration: 5\nforces: [{type: coulomb}]\nobjects: [{type: circle, at: [-0.7, 0], mass: 1, charge: 1}, {type: circle, at: [0.3, 0], mass: 1, charge: 1}, {type: circle, at: [1.3, 0], mass: 1, charge: 1}]",
    ],
)
def test_what_is_right_keeps_its_bits(text):
    scene, said = findings(text)
    unguarded = load(text, integrator="rk4", dt="1/120").data(every=0.5)
    assert not said
    assert all(np.array_equal(values, unguarded[name]) for name, values in scene.data(every=0.5).items())


def test_chaos_does_not_excuse_its_neighbour():
    _, (notice,) = findings(DOUBLE_PENDULUM + "      x'': -(2*pi*4)^2*x\n      x(0): 1\n")
    assert notice.startswith("notice: x")


def test_a_written_dt_is_obeyed_with_a_warning_whose_mends_work():
    scene, (warning,) = findings(RC + "dt: 1/120")
    z = 1 / 120 / 0.0029
    assert read(scene, "U", 2) == approx(5 - 5 * (1 - z + z**2 / 2 - z**3 / 6 + z**4 / 24) ** 240)
    assert warning.startswith("warning: U comes out far off")
    finer, silencer = re.findall(r'"(\w+: [^"]+)"', warning)
    mended, said = findings(RC + finer)
    assert read(mended, "U", 2) == approx(5) and not said
    assert not findings(f"{RC}dt: 1/120\n{silencer}")[1]


@pytest.mark.parametrize("integrator", ["euler", "symplectic_euler", "verlet", "rk4"])
def test_a_written_integrator_is_obeyed(integrator):
    scene, said = findings(SPRING, integrator=integrator)
    assert read(scene, "x", 2) == read(load(SPRING, integrator=integrator, dt="1/120"), "x", 2)
    assert len(said) == (integrator == "rk4")


def test_what_is_too_fast_is_refused_by_name_with_a_mend_that_works():
    text = RC.replace("2.9e-6", "1e-12")
    problem = str(error(text))
    assert problem.startswith("error: U changes within about 1 ns") and "scene.yaml:4:3" in problem
    assert read(load(text + re.search(r'"(simulate: [^"]+)"', problem)[1]), "U", "end") == approx(5, rel=1e-3)


def test_what_would_take_too_long_keeps_its_bits_with_a_warning(monkeypatch):
    monkeypatch.setattr("animc.simulate.accuracy.step_size._BUDGET", 2000)
    text = "model: {x': sin(1e6*t)}"
    scene, (warning,) = findings(text)
    assert warning.startswith("warning: x comes out") and "too long" in warning
    assert read(scene, "x", 1) == read(load(text, integrator="rk4", dt="1/120"), "x", 1)


def test_a_true_failure_is_told_and_not_the_instability_before_it():
    problem = str(error(RC.replace("2.9e-6", "1e-7") + "  z': sqrt(1.5 - t)"))
    assert '"sqrt(1.5 - t)" has no finite value at t = 1.5' in problem


@pytest.mark.parametrize("amplitude", [1e-30, 1e-15, 1e-9, 1e-4, 1, 1e15])
def test_adaptive_holds_at_any_scale(amplitude):
    decay = load(f"integrator: adaptive\nmodel: {{Q': -Q/1e-3, Q(0): {amplitude}}}")
    assert read(decay, "Q", 0.002) == approx(amplitude * math.exp(-2), rel=1e-5, abs=0)
    assert abs(read(decay, "Q", 0.05)) < 1e-6 * amplitude
    settling = load(f"integrator: adaptive\nmodel: {{x'': 1e4*({amplitude} - x) - 200*x', big': 1e9}}")
    assert read(settling, "x", 0.01) == approx(amplitude * (1 - 2 / math.e), rel=1e-5, abs=0)
    assert read(settling, "x", 1) == approx(amplitude, rel=1e-5, abs=0)


def test_adaptive_is_not_held_up_by_a_variable_of_rounding():
    scene = load("integrator: adaptive\nmodel: {a': 1, noise': cos(a)^2 + sin(a)^2 - 1}")
    assert abs(read(scene, "noise", 1)) < 1e-15


def test_the_limit_counts_the_steps_really_taken(monkeypatch):
    slow_motion = load("duration: 20\nclock: time/10000\ndt: 1e-6\nmodel: {q'': -1e8*q, q(0): 1}")
    assert read(slow_motion, "q", 0.002) == approx(math.cos(20), abs=1e-6)
    stopping = "duration: 1000\ndt: 1e-5\nmodel: {x': 1}\nevents: [{when: x > 0.01, stop: true}]"
    assert read(load(stopping), "x", "end") == approx(0.01)
    monkeypatch.setattr(limits, "STEPS", 500)
    assert "steps: the limit is 500" in str(error(stopping))
    assert "steps of the adaptive integrator: the limit is 500" in str(error(SPRING, integrator="adaptive"))


def test_no_linear_system_is_silently_wrong():
    """Time constants of 1e-9 to 1e9 s and amplitudes of 1e-15 to 1e15, shown in three ways, with no dt."""
    rng, outcomes = random.Random(13), []
    for number in range(240):
        tau, amplitude = 10 ** rng.uniform(-9, 9), 10 ** rng.uniform(-15, 15)
        system, span = rng.choice(KINDS)(tau, amplitude), tau * 10 ** rng.uniform(0, 2.3)
        scene = {"duration": 0.25, "model": system.model}
        if number % 3 == 0:
            span = 0.25
        elif number % 3 == 1 and span < 10:
            scene["clock"] = f"time*{4 * span!r}"
        else:
            scene |= {"simulate": span} | ({"integrator": "adaptive"} if number % 4 == 0 else {})
        times = [t for t in (*np.linspace(0, 0.999 * span, 20).tolist(), tau / 3, tau, 3 * tau) if t < span]
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            try:
                found = animc.load(scene).data("x", at=times)["x"]
            except (animc.AnimcError, UserWarning) as problem:
                assert re.match(r"(error|warning): [xn]'? ", str(problem)) and span > 1e4 * tau, scene
                outcomes.append("told")
                continue
        right = np.array([system.x(t) for t in times])
        assert np.abs(found - right).max() <= 0.005 * np.ptp(right) + 1e-14 * amplitude, scene
        outcomes.append("right")
    assert outcomes.count("right") > 200


def test_a_worker_replays_the_refined_run():
    scene = animc.load({"duration": 2, "model": {"x''": "-(2*pi*20)^2*x + (t > 1.001)", "x(0)": 1}})
    here = read(scene, "x", 1.2345)
    assert read(animc.Scene(pickle.loads(pickle.dumps(scene._scene))), "x", 1.2345) == here


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "data --at 1",
        "render -o out.png --at 1",
        "render -o out.gif --to 0.2",
        "sheet -o out.png",
        "test --update",
    ],
)
@pytest.mark.parametrize(
    "where", ["", "objects: [{type: scene, file: rc.yaml}]\nduration: 2", "parts: [rc.yaml]"]
)
def test_every_command_tells(command, where, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rc.yaml").write_text(f"{RC}size: 64x36\nfps: 5\ndt: 1/120", encoding="utf-8")
    (tmp_path / "outer.yaml").write_text(f"size: 64x36\nfps: 5\n{where}", encoding="utf-8")
    name, *options = command.split()
    result = CliRunner().invoke(
        main, [name, "outer.yaml" if where and name != "data" else "rc.yaml", *options]
    )
    assert result.exit_code == 0, result.output
    assert result.stderr.count("warning: U comes out far off") == 1


def test_a_batch_tells_and_keeps_it_in_the_manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rc.yaml").write_text(f"{RC}size: 64x36\nfps: 2", encoding="utf-8")
    (tmp_path / "all.batch.yaml").write_text("jobs: [{scene: rc.yaml}]", encoding="utf-8")
    result = CliRunner().invoke(main, ["batch", "all.batch.yaml", "--jobs", "1"])
    assert "U changes too fast" in result.stderr
    manifest = json.loads(next(tmp_path.rglob("manifest.json")).read_text(encoding="utf-8"))
    assert "(rc.yaml:4:3)" in json.dumps(manifest)


def test_python_gets_warnings_and_is_not_troubled_by_notices():
    with pytest.warns(UserWarning, match="U comes out far off"):
        load(RC, dt="1/120").data("U")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        load(RC).data("U")


@pytest.mark.parametrize("start", [100, 100.01, 100.02, 100.03])
def test_a_near_miss_after_a_long_calm_is_seen(start):
    _, (warning,) = findings(
        f"dt: 1e-3\nduration: 11\nmodel: {{r'': -0.01*r/length(r)^3, r(0): [{start}, 0.004], r'(0): [-10, 0]}}"
    )
    assert "comes out" in warning


@pytest.mark.parametrize("step", range(100, 108))
def test_a_transient_after_an_event_in_a_calm_is_seen(step):
    scene, (_,) = findings(
        f"model: {{U': (source - U)/0.005, source(0): 0}}\nevents: [{{at: {step}/120, set: {{source: 1}}}}]"
    )
    assert read(scene, "U", step / 120 + 0.005) == approx(1 - 1 / math.e, abs=1e-4)
