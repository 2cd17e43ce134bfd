"""The `ground` object."""

from __future__ import annotations

from animc.objects.shapes.line import LineBuilder, LineSpec


class GroundSpec(LineSpec):
    """A hatched wall."""

    is_wall = True


class GroundBuilder(LineBuilder):
    spec_type = GroundSpec
