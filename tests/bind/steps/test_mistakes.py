"""Each mistake in a step is located, and says what to do."""

import pytest

from tests.scenes import error, findings

SCENE = r"""view: {x: [0, 42], y: [0, 16]}
params: {alpha: 50°, g: 9.81, k: 1, n: 3}
objects:
  - {type: circle, id: ball, radius: 0.6, velocity: {speed: 20, angle: alpha}, acceleration: [0, -g]}
  - {type: rect, id: box, at: [k, 3], size: 2}
  - {type: circle, id: dot, count: n, at: [index, 9]}
  - {type: text, id: eq, area: top, text: '$v_y = v_0 \sin\alpha - g t$'}
  - {type: text, id: list, markdown: true, at: [20, 5], text: "- a\n- b"}
steps:
  - wait: 1
  - """


def culprit(diagnostic):
    span = diagnostic.span
    return span.source.text.splitlines()[span.line - 1][span.column - 1 :][: span.length]


@pytest.mark.parametrize(
    ("step", "marked", "message", "hint"),
    [
        ("show: bal", "bal", 'no object has the id "bal"', 'did you mean "ball"'),
        ("morph: [list, 'list[0]']", "list[0]", "what it is part of", "second object"),
        ("morph: ['dot[1]', dot]", "dot", "what it is part of", "second object"),
        ("show: alpha", "alpha", "is not an object", "by its id"),
        ("show: dot[3]", "dot[3]", "has 3 copies", "from 0"),
        ("show: list[2]", "list[2]", "has 2 items", "from 0 to 1"),
        ('highlight: eq["v_x"]', 'eq["v_x"]', "is not in the text of eq", 'did you mean "v_y"'),
        ('highlight: eq["v"][2]', 'eq["v"][2]', "only 2 times", "from 0 to 1"),
        ("highlight: eq[v_y]", "v_y", "unknown name", 'eq["v_y"]'),
        ("highlight: eq[0]", "eq[0]", "neither copies nor items", "markdown: true"),
        ('highlight: box["x"]', 'box["x"]', "has no text", "the object alone"),
        ("""{change: {eq.text: $0$}, show: 'eq["t"]'}""", 'eq["t"]', "is not in the text", "it reads $0$"),
        ("next: box", "box", "no parts", "Markdown list"),
        ("next: [list, list, list]", "list", "none is left", "remove"),
        ("{show: box, stagger: 1}", "box", "no parts", "several targets"),
        ("change: {g: 1.62}", "g", 'the simulation reads "g"', "rerun: {g:"),
        ("change: {n: 4}", "n", "line 6 needs", "rerun"),
        ("change: {ball.at: [1, 2]}", "ball.at", "belongs to the simulation", "rerun"),
        ("change: {box.fil: red}", "box.fil", 'no key "fil"', 'did you mean "fill"'),
        ("change: {box: red}", "box", "which key", "box.at"),
        ("change: {k: [1, 2]}", "[", "cannot change to a point", "same kind"),
        ("change: {eq.at: [1, 2]}", "eq.at", '"area" pins it', "morph"),
        ("change: {eq.bold: true}", "eq.bold", "fixed for the whole video", "morph"),
        ("change: {view.x: [1, 1]}", "[", "empty", "must differ"),
        ("run: ball.y < 0", "ball.y < 0", "how far to go", "until: ball.y < 0"),
        ("{run: 2, until: ball.y < 0}", "until", "unknown key", 'inside "run"'),
        (
            "run: {until: ball.y > -1, limit: 1}",
            "ball.y > -1",
            "does not turn true",
            "waits for the next time",
        ),
        ("{run: 2, speed: 2, duration: 1}", "duration", "both", "keep one"),
        ("rerun: {beta: 3}", "beta", 'no param "beta"', "alpha"),
        ("rerun: {seed: 3}", "seed", "no param", "keeps the settings"),
        ("{rerun: {k: 2}, change: {k: 3}}", "k", "a rerun cannot set it", "either"),
        ("morph: [box, box]", "box", "into itself", "change"),
        ("morph: [box]", "morph", "two targets", "[square, circle]"),
        ("write: eq", "write", "unknown key", '"show"'),
    ],
)
def test_a_mistake_in_a_step(step, marked, message, hint):
    (found,) = error(SCENE + step).diagnostics
    assert found.span.line == 11 and culprit(found).startswith(marked)
    assert message in found.message and hint in found.hint


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model: {x': duration}\nsteps: [{wait: 1}]", 'cannot read "duration"'),
        ("model: {x': one.end}\nsteps: [{id: one, wait: 1}]", 'cannot read "duration"'),
        ("params: {k: duration}\nsteps: [{wait: 1}]", 'cannot read "duration"'),
        ("steps: [{wait: duration}]", 'cannot read "duration"'),
        ("duration: 4\nsteps: [{wait: duration/2}]", 'cannot read "duration"'),
        ("model: {x': time}\nsteps: [{run: 1}]", 'cannot read "time"'),
        ("steps: [{run: {until: time > 1}}]", 'cannot read "time"'),
        ("params: {k: one.end}\nsteps: [{id: one, wait: 1}]", "any time of the video"),
        ("steps: [{id: one, wait: 1}, {wait: one.end}]", "any time of the video"),
        ("steps: [{id: one, wait: 1}, {run: one.start + 1}]", "any time of the video"),
        (
            "objects: [{type: circle, id: c, radius: {from: 1, to: 2}}, {type: circle, acceleration: [c.radius, 0]}]\n"
            "steps: [{run: 1}]",
            "once there is",
        ),
        ("clock: time\nsteps: [{run: 1}]", 'no "clock"'),
        ("duration: 1\nsimulate: 5ms\nsteps: [{run: 1}]", 'no "simulate"'),
        ("simulate: 5ms\nsteps: [{wait: 1}]", 'needs a written "duration"'),
        ("events: [{at: 1, pause: 1}]\nsteps: [{run: 2}]", 'do not go with "pause"'),
        ("parts: [a.yaml]\nsteps: [{wait: 1}]", 'both "parts" and "steps"'),
        ("voice: a\nsteps: [{wait: 1}]", 'without a step with "say"'),
        ("steps: [{run: 1 year}]", '"speed"'),
        ("steps: [{title: One}]", "take no time"),
        ("steps: [{change: {view.x: [0, 1]}}]", "no view to change"),
        ("steps:\n" + "  - wait: 1\n" * 2001, "the limit is 2,000"),
        ("steps:\n" + "  - {rerun: {}, run: 1}\n" * 33, "the limit is 32"),
        ("objects: [{type: circle, id: d, count: 20000}]\nsteps: [{next: d}]", "the limit is 10,000"),
        (
            "objects: [{type: circle, id: d, velocity: [1, 0], edges: bounce}]\nsteps: [{change: {d.radius: 3}}]",
            'the simulation reads "d.radius"',
        ),
    ],
    ids=lambda value: value[:40],
)
def test_what_does_not_go_with_steps(text, message):
    assert message in str(error(text))


@pytest.mark.parametrize(
    ("step", "key"),
    [
        ("wait: a.end", "wait"),
        ("wait: duration", "wait"),
        ("{wait: 1, duration: a.end}", "duration"),
        ("{run: 1, speed: a.end}", "speed"),
        ("run: {to: a.end}", "run.to"),
    ],
)
def test_timing_that_reads_a_time_of_the_video_is_blamed_on_its_key(step, key):
    (found,) = error("steps:\n  - {id: a, wait: 1}\n  - " + step).diagnostics
    assert found.span.line == 3 and found.message.startswith(f"steps[1].{key} depends on itself")
    assert "any time of the video" in found.hint


def test_a_piece_that_a_formula_names_must_be_drawn_at_some_time():
    text = """objects: [{type: text, id: eq, text: $a$}, {type: rect, around: 'eq["b"]'}]\n"""
    assert '"b" is not in the text of eq' in str(error(text))
    assert not findings(text + "steps: [{change: {eq.text: $b$}}]")[1]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("show: [box, box]", "shown already"),
        ("hide: [dot[1], dot[1]]", "hidden already"),
        ("run: 5ms", "speed: 0.001"),
        ("hide: list\n  - next: list", "showing list[0] does nothing"),
        ("highlight: eq\n  - show: eq", '"eq" is hidden in this step'),
        ("zoom: out", "no zoom is in force"),
        ("zoom: box\n  - change: {view.x: [0, 5]}\n  - zoom: out", '"change" it back'),
    ],
)
def test_what_cannot_be_seen_is_warned_of(step, message):
    (found,) = findings(SCENE + step)[1]
    assert message in found
