import numpy as np
import pytest

from animc.geometry.path import Affine
from animc.scenegraph.depth import DepthGroup
from animc.scenegraph.display_list import Group, Shape
from animc.scenegraph.emitter import emit
from animc.scenegraph.nodes import DepthNode, GroupNode, PathNode
from tests.raster.drawing import WHITE, rect
from tests.raster.ray_caster import balls, stroke

LABEL = PathNode(rect(0, 0, 5, 5), WHITE)
BALL = balls([(10, 20, 0), (np.nan, 0, 0)], 3, (1, 1, 1, 1))
LINE = stroke([(0, 18, 0), (11, 40, 5), (900, 900, np.inf)], (1, 1, 1, 1), 4)


def test_bounds_hold_balls_but_no_holes():
    node = DepthNode((BALL, LINE))
    assert node.bounds() == (0, 17, 13, 40)
    assert node.bounds(Affine(2, 0, 0, -1, 1, 0)) == (1, -40, 27, -17)
    assert node.ink_bounds() == (-2, 15, 15, 42)
    assert DepthNode(()).ink_bounds() is None


@pytest.mark.parametrize("accumulates", [False, True])
def test_a_stage_gathers_depth_beneath_all_else_and_keeps_opacities(accumulates):
    faded = GroupNode((LABEL, DepthNode((BALL,), opacity=0.5)), opacity=0.5, accumulates=accumulates)
    depth, label = emit(GroupNode((faded, DepthNode((LINE,))), by_depth=True))
    assert depth == DepthGroup((BALL, LINE), fades=(0.25, 1.0))
    assert label.opacity == 0.5


def test_a_stage_within_a_stage_keeps_its_own_depth():
    inner = GroupNode((DepthNode((BALL,)),), (0, 0, 50, 50), by_depth=True)
    items = emit(GroupNode((LABEL, inner, DepthNode((LINE,))), by_depth=True))
    assert list(map(type, items)) == [DepthGroup, Shape, Group]
    assert (items[0].primitives, items[2].items[0].primitives) == ((LINE,), (BALL,))
