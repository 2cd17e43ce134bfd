import numpy as np
import pytest

from animc import AnimcError
from tests.scenes import load, read, value


def test_products():
    assert value("[[1, 2], [3, 4]] @ [5, 6]") == [17, 39]
    assert value("[5, 6] @ [[1, 2], [3, 4]]") == [23, 34]
    assert value("([[1, 2], [3, 4]] @ [[0, 1], [1, 0]])[1]") == [4, 3]
    assert value("[1, 1] + 2*transpose([[1, 2], [3, 4]]) @ [1, 0]") == [3, 5]


@pytest.mark.parametrize(("size", "scale"), [(1, 1), (2, 1e-30), (3, 1e20), (4, 1), (6, 1)])
def test_against_numpy(size, scale):
    random = np.random.default_rng(size)
    matrix, vector = random.normal(size=(size, size)) * scale, random.normal(size=size)
    scene = load(f"params: {{M: {matrix.tolist()}, v: {vector.tolist()}}}")
    assert read(scene, "det(M)") == pytest.approx(np.linalg.det(matrix), rel=1e-11, abs=0)
    assert read(scene, "inverse(M) @ v") == pytest.approx(np.linalg.solve(matrix, vector), rel=1e-10, abs=0)


def test_a_model_follows_its_matrix():
    scene = load("""
        model: {A: [[0, 1], [-1, 0]], "u'": "A @ u", u(0): [1, 0]}
    """)
    assert read(scene, "u", 1) == pytest.approx([np.cos(1), -np.sin(1)], abs=1e-6)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("inverse([[0.1, 0.3], [0.2, 0.6]])[0]", "no inverse"),
        ("inverse([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])[0]", "no inverse"),
        ("[[1, 2], [3, 4]] @ [1, 2, 3]", "rows of 2 by columns of 3"),
        ("2 @ [1, 2]", "not a number"),
        ("det([[1, 2], [3]])", "differ in length"),
        ("det([[1, 2]])", "square"),
        ("[[1, 2], [3, 4]]^-1", "M @ M or inverse"),
        ("[[1, 2], [3, 4]][0,1]", "an index is one number"),
        (f"det({np.eye(9).tolist()})", "the limit is 8"),
    ],
)
def test_mistakes(formula, words):
    with pytest.raises(AnimcError, match=words):
        value(formula)
