import math

import numpy as np
import pytest

from animc import AnimcError
from tests.scenes import error, load, read, value

UP = "view: {x: [-9, 9]}\n"


def test_midpoint_distance_and_foot():
    assert value("midpoint([1, 2], [3, 8])") == [2, 5]
    assert value("distance([1, 2, 3], [3, 5, 9])") == 7
    assert value("foot([5, 9], [[0, 0], [1, 1]])") == [7, 7]
    assert value("distance([0, 5], [[0, 0], [4, 3]])") == pytest.approx(4)


@pytest.mark.parametrize(("view", "left"), [(UP, 4), ("", -4)])
def test_which_of_two_points(view, left):
    scene = load(
        view
        + """objects:
  - {type: circle, id: a, radius: 5}
  - {type: circle, id: b, at: [6, 0], radius: 2.5, scale: 2}
  - {type: line, id: l, at: [3, 0], to: [1, 0], rotation: -90°}
  - {type: point, id: P, at: "intersect(a, b, 1)"}"""
    )
    assert read(scene, "intersect(a, b, 0)") == pytest.approx([3, left])
    assert read(scene, "P") == pytest.approx([3, -left])
    assert read(scene, "[P.x, P[1], (2*P).x]") == pytest.approx([3, -left, 6])
    assert read(scene, "intersect(a, l)") == pytest.approx([3, 4])
    assert read(scene, "intersect(l, a, 1)") == pytest.approx([3, -4])


@pytest.mark.parametrize("scale", [1e-15, 1, 1.5e11])
def test_tangents_survive_rounding(scale):
    scene = load(f"""
        objects:
          - type: group
            id: g
            count: 300
            model:
              C: "{scale}*[random(-9, 9), random(-9, 9)]"
              r: "{scale}*random(0.1, 3)"
              turn: "random(0, tau)"
              T: C + polar(r, turn)
              line: "intersect([T, T + polar(r, turn + 90°)], [C, r], index % 2)"
              outside: "intersect([C, r], [C + polar(1.7*r, turn), 0.7*r])"
              inside: "intersect([C, r], [C + polar(0.3*r, turn), 0.7*r], 1)"
    """)
    for name in ("line", "outside", "inside"):
        assert read(scene, f"max(distance(g.{name}, g.T))") < 1e-12 * scale


def test_the_circumcentre_of_random_triangles():
    for corners in np.random.default_rng(1).uniform(-5, 5, (5, 3, 2)):
        a, b, c = corners.tolist()
        scene = load(f"""
            params: {{A: {a}, B: {b}, C: {c}}}
            model:
              "bisector(P, Q)": "[intersect([P, 20], [Q, 20], 0), intersect([P, 20], [Q, 20], 1)]"
        """)
        squares = (corners**2).sum(axis=1)
        centre = np.linalg.solve(2 * (corners[1:] - corners[0]), squares[1:] - squares[0])
        assert read(scene, "intersect(bisector(A, B), bisector(B, C))") == pytest.approx(centre, rel=1e-9)


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ("[[0, 0], [0.1, 0.3]], [[1, 0.7], [1.2, 1.3]]", "parallel"),
        ("[[0, 0], 1], [[2.000001, 0], 1]", "lie apart"),
        ("[[0, 0], 3], [[1, 0], 1]", "inside the other"),
        ("[[0, 0], 1], [[0, 0], 1]", "same centre"),
        ("[[0, 1.000001], [1, 1.000001]], [[0, 0], 1]", "misses"),
        ("[[1, 1], [1, 1]], [[0, 0], 5]", "are the same"),
    ],
)
def test_what_does_not_exist_is_an_error_unless_it_is_hidden(figures, cause):
    point = f'type: point, at: "intersect({figures})"'
    with pytest.raises(AnimcError, match=cause) as caught:
        load(f"objects: [{{{point}}}]").frame(0)
    assert "intersects" in str(caught.value)
    assert load(f'size: 32x32\nobjects: [{{{point}, visible: "intersects({figures})"}}]').frame(0).min() > 250


def test_copies_and_motion():
    scene = load(
        UP
        + """objects:
  - {type: circle, id: c, count: 3, radius: index + 1}
  - {type: arrow, id: a, from: [0, 2*t], vector: [1, 0]}"""
    )
    assert read(scene, "intersect(a, c[2], 1)", 1) == pytest.approx([math.sqrt(5), 2])
    assert read(scene, "intersects(a, c[0])", 1) == 0


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        ("{type: rect, id: a, size: 1}", "neither a line nor a circle"),
        ("{type: line, id: a, points: [[0, 0], [1, 0], [1, 1]]}", "bends"),
        ("{type: circle, id: a, scale: [1, 2]}", "unevenly"),
        ("{type: group, at: [1, 0], objects: [{type: circle, id: a}]}", "same coordinates"),
    ],
)
def test_mistakes(objects, words):
    assert words in str(
        error(f"model: {{P: 'intersect(a, b)'}}\nobjects: [{{type: circle, id: b}}, {objects}]")
    )


def test_own_names_hide_the_new_ones():
    scene = load("""
        params: {distance: 2, foot: 3}
        model: {"midpoint(a)": 7*a, det: distance*foot}
        define: {cell: {params: {matrix: 4}, model: {twice: 2*matrix}, objects: [{type: circle, fill: white}]}}
        objects: [{type: cell, id: point, matrix: 5}]
    """)
    assert read(scene, "[midpoint(1), det, point.twice]") == [7, 6, 10]
    assert scene.frame(0).min() > 250
