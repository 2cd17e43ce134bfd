"""Noise in the plane."""

import numpy as np

from tests.scenes import load, read


def test_it_is_bounded_and_smooth_and_varies_both_ways():
    scene = load("""
        objects:
          - type: circle
            id: c
            count: 5000
            model: {p: '[random(-50, 50), random(-50, 50)]', 'f(a, b)': 'noise(p.x + a, p.y + b)',
                    v: '[f(0, 0), f(0.01, 0.01), f(3, 0), f(0, 3)]'}
        """)
    here, beside, right, above = np.array(read(scene, "c.v")).T
    assert abs(here).max() <= 1 and here.std() > 0.2 and abs(here.mean()) < 0.03
    assert abs(here - beside).max() < 0.05
    assert abs(np.corrcoef([here, right, above])[0, 1:]).max() < 0.06
    assert read(scene, "noise(c[7].p.x, c[7].p.y)") == here[7]
