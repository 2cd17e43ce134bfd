"""Errors for apparatus that cannot be: overlapping bodies, wrong lengths, joints that cannot hold."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from animc.bind.mechanics.results import CopyId
from animc.diagnostics import AnimcError, InputError, RunError
from animc.simulate.mechanics.apparatus import EDGES, Apparatus
from animc.simulate.mechanics.constraints import Configuration, Constraint
from animc.simulate.mechanics.exact.proximity import Proximity
from animc.simulate.mechanics.joints import Tether
from animc.simulate.mechanics.pieces import scale_of

_LENGTH_ERROR = 0.01  # up to these shares, the bodies are moved to fit, as a drawing is never exact
_OVERLAP = 0.02  # of the thinner one's width


def _name(apparatus: Apparatus, copy: CopyId) -> str:
    if copy == EDGES:
        return 'its "edges"'
    named = apparatus.names[copy[0]]
    return f'a copy of "{named.name}"' if named.copies else f'"{named.name}"'


def require_lengths(
    apparatus: Apparatus, pose: Configuration, joints: Sequence[Constraint], known: Collection[CopyId]
) -> None:
    """Of the rods and ropes that are not `known` yet."""
    for span in joints:
        if isinstance(span, Tether) and span.gives_tension and span.sources[0] not in known:
            length, gap = 10 * span.scale, span.rows(pose)[0][0].gap
            if (-gap if span.is_unilateral else abs(gap)) > _LENGTH_ERROR * length:
                message = f"this rod is {length:.4g} long, but its ends are {length - gap:.4g} apart"
                if span.is_unilateral:
                    message = f"this rope is {length:.4g} long, but needs {length - gap:.4g} to reach"
                hint = 'move an end, or leave "length" out, which is then that at the start'
                raise InputError(message, apparatus.names[span.sources[0][0]].span, hint)


def require_no_overlap(apparatus: Apparatus, pose: Configuration) -> None:
    """Bodies that do not turn are pushed apart instead, as the particles of a gas start anywhere."""
    proximity, inverse = Proximity.of(apparatus), apparatus.inverse
    for pair in proximity.pairs(pose, set(apparatus.bodies), [0.0] * apparatus.size, {}):
        one, other = apparatus.pieces[pair[0]], apparatus.pieces[pair[1]]
        if not (inverse[one.frame + 2] or inverse[other.frame + 2]):
            continue
        if (depth := -proximity.clearance(pair, pose, ())[0]) > _OVERLAP * 2 * scale_of(one, other):
            names = [_name(apparatus, piece.owner) for piece in (one, other)]
            names[1] = "another" if names[0] == names[1] else names[1]
            x, y = pose.point(one.frame, *one.part.circle[:2])
            message = f"{names[0]} overlaps {names[1]} by {depth:.3g} at the start, near [{x:.4g}, {y:.4g}]"
            hint = 'move it, or let "rest_on" place it; what it should pass through takes "collide: false"'
            raise InputError(message, apparatus.names[one.owner[0]].span, hint)


def broken_joint(apparatus: Apparatus, joint: Constraint, t: float) -> AnimcError:
    span = apparatus.names[joint.sources[0][0]].span
    if not t:
        hint = "check the lengths, places and motors of the joints on the same bodies"
        return InputError("this contradicts the other joints and walls: they cannot all hold", span, hint)
    hint = (
        "a motor or a moving end may pull it further than it can go, or it is stretched straight under a load"
    )
    return RunError(f"this cannot hold at t = {t:.6g}: it would take an infinite force", span, hint)


def overflow(apparatus: Apparatus, t: float) -> AnimcError:
    hint = "a force may be infinite there; or try a smaller dt"
    return RunError(
        f"the motion grows beyond any number at t = {t:.6g}", next(iter(apparatus.names.values())).span, hint
    )
