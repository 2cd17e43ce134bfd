"""The two ends of an arrow, a spring or a brace, which are shaped in output px."""

from __future__ import annotations

import numpy as np

from animc import portable_math
from animc.frame.builder import BuildContext


def segment_of(context: BuildContext) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Its start, its end and its length; None if it has no direction or no finite length."""
    affine, points = context.transform.affine, context.entity.spec.bare_points(context.props)
    start, end = (np.array(affine.point(*point)) for point in points)
    length = portable_math.hypot(*(end - start).tolist())
    return (start, end, length) if 1e-6 < length < 1e100 else None
