"""The contact solver: corrects a step of free flight for the collisions that it ignored.

Bounces are resolved exactly and in order (`bounces`). Bodies that lean on each other are settled
together and approximately (`pile`). Nothing is remembered from one step to the next.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from animc.simulate.contacts.bodies import (
    OVERLAP,
    Bodies,
    Kinematics,
    Trajectories,
    Walls,
    lengths,
)
from animc.simulate.contacts.bounces import BounceSolver, TrackedBody
from animc.simulate.contacts.broad_phase import boxes_overlapping
from animc.simulate.contacts.clusters import clusters
from animc.simulate.contacts.narrow_phase import Contacts, find_contacts, reach_for
from animc.simulate.contacts.pile import ease_apart, settle

# Up to these numbers of bodies, trying every pair in Python floats is quicker than arrays.
_QUICK_CHECK, _FEW_BODIES = 20, 6
_TOUCHING = 0.02  # of a body's size
_PILE_CONTACTS = 16  # a cluster with more is not worth trying bounce by bounce
_MOST_OVERLAPS = 5  # for each of two elastic bodies; random placing seldom gives more
_LARGEST = 1e100  # squares of larger numbers may overflow


def resolve(
    bodies: Bodies, walls: Walls, before: Kinematics, after: Kinematics, h: float
) -> tuple[Kinematics, np.ndarray]:
    """The corrected motion at the end of an interval of `h` seconds, and how often each body bounced.

    `after` is where free flight from `before` ends. Bodies that touch nothing keep it bit for bit, and
    so does every body once the motion has blown up, which is the caller's to report.
    """
    count = len(before.position)
    hits = np.zeros(count, np.int64)
    if count <= _QUICK_CHECK and _all_clear(bodies, walls, before, after, h):
        return after, hits
    if not np.abs([before.position, before.velocity, after.position, after.velocity]).max() < _LARGEST:
        return after, hits

    paths = Trajectories.between(before, after, h)
    reach = reach_for(bodies, paths.travel)
    everyone = np.arange(count)
    in_pile = np.zeros(count, bool)
    if count <= _FEW_BODIES:
        contacts = None
        pairs, near_statics = list(combinations(range(count), 2)), everyone.tolist()
    else:
        contacts = find_contacts(bodies, walls, before.position, after.position, reach, everyone)
        in_pile = _evident_piles(contacts, paths)
        pairs, near_statics = _may_collide(contacts.where(~np.logical_or(*contacts.either(in_pile))), paths)

    start, end = _copy(before), _copy(after)
    overlapping, diverted, leaning, jammed = np.zeros((4, count), bool)
    if pairs or near_statics:
        solver = BounceSolver(bodies, walls, paths, reach, contacts, in_pile)
        solver.run(pairs, near_statics)
        for row, body in solver.tracked.items():
            overlapping[row] = body.overlaps
            if body.version:
                diverted[row], leaning[row], jammed[row] = True, body.in_pile, body.is_jammed
                hits[row] = body.hits
                _write(start, body, body.time)
                _write(end, body, h)

    if leaning.any() or in_pile.any():
        if contacts is None:
            contacts = find_contacts(bodies, walls, before.position, after.position, reach, everyone)
        if leaning.any():
            in_pile |= _with_neighbours(leaning, contacts, paths)
        if jammed.any():  # there is no room to rebound into
            bodies = replace(bodies, restitution=np.where(jammed, 0.0, bodies.restitution))
        known = None
        if not (diverted & in_pile).any():
            inside = np.append(in_pile, True)
            known = contacts.where(inside[contacts.first] & inside[contacts.second]), reach
        end, bounces = settle(bodies, walls, start, end, h, in_pile, known)
        hits += bounces
    if len(rows := (overlapping & ~in_pile).nonzero()[0]):
        end = Kinematics(ease_apart(bodies, walls, end.position, h, rows), end.velocity)
    return end, hits


def _all_clear(bodies: Bodies, walls: Walls, before: Kinematics, after: Kinematics, h: float) -> bool:
    """Whether boxes around the free paths are clear of each other, of limits and of walls."""
    boxes: list[tuple[float, float, float, float]] = []
    columns = (
        before.position,
        after.position,
        after.velocity - before.velocity,
        bodies.half_size,
        bodies.limits,
    )
    for (x0, y0), (x1, y1), (gain_x, gain_y), (across, up), limits in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        # A parabola strays from its chord by an eighth of the velocity gained times the interval.
        across, up = across + abs(gain_x) * h / 8, up + abs(gain_y) * h / 8
        left, right = (x0 - across, x1 + across) if x0 < x1 else (x1 - across, x0 + across)
        bottom, top = (y0 - up, y1 + up) if y0 < y1 else (y1 - up, y0 + up)
        if left <= limits[0] or right >= limits[1] or bottom <= limits[2] or top >= limits[3]:
            return False
        for box in boxes:
            if left <= box[1] and right >= box[0] and bottom <= box[3] and top >= box[2]:
                return False
        boxes.append((left, right, bottom, top))
    return not (len(walls.start) and any(boxes_overlapping(walls.boxes, *box) for box in boxes))


def _may_collide(contacts: Contacts, paths: Trajectories) -> tuple[list[tuple[int, int]], list[int]]:
    """The pairs of bodies, and the bodies near something fixed, whose gap may close in free flight."""
    h = paths.duration
    coasting = np.minimum(contacts.opening(paths.start.velocity + paths.drift), 0.0) * h
    falling = np.minimum(contacts.opening(paths.acceleration), 0.0) * (0.5 * h * h)
    closing = contacts.gap + coasting + falling <= OVERLAP * contacts.size
    first, second = contacts.first[closing], contacts.second[closing]
    paired = second < len(paths.travel)
    pairs = list(zip(first[paired].tolist(), second[paired].tolist(), strict=True))
    return pairs, sorted(set(first[~paired].tolist()))


def _evident_piles(contacts: Contacts, paths: Trajectories) -> np.ndarray:
    """The bodies to hand straight to `pile`: large clusters that touch inelastically or overlap."""
    count = len(paths.travel)
    leaning = (contacts.second < count) & (contacts.gap <= _TOUCHING * contacts.size)
    if np.count_nonzero(leaning) <= _PILE_CONTACTS:
        return np.zeros(count, bool)
    if (leaning & (contacts.restitution >= 1)).any():
        slow = 3 * paths.duration * lengths(paths.acceleration)[contacts.first]
        sunk = leaning & (contacts.gap < -OVERLAP * contacts.size)
        overlaps = np.bincount(np.append(contacts.first[sunk], contacts.second[sunk]), minlength=count)
        is_crushed = np.minimum(*contacts.either(overlaps)) > _MOST_OVERLAPS
        is_slow = np.abs(contacts.opening(paths.start.velocity)) < slow
        leaning &= (contacts.restitution < 1) | (sunk & (is_slow | is_crushed))
    first = contacts.first[leaning]
    label = clusters(count, first, contacts.second[leaning])
    members = (np.bincount(label[first], minlength=count) > _PILE_CONTACTS)[label]
    return _within_travel(members, contacts, paths) if members.any() else members


def _with_neighbours(members: np.ndarray, contacts: Contacts, paths: Trajectories) -> np.ndarray:
    """The members, and all bodies that touch them directly or through others."""
    count = len(members)
    touching = (contacts.second < count) & (contacts.gap <= _TOUCHING * contacts.size)
    label = clusters(count, contacts.first[touching], contacts.second[touching])
    return _within_travel((np.bincount(label[members], minlength=count) > 0)[label], contacts, paths)


def _within_travel(members: np.ndarray, contacts: Contacts, paths: Trajectories) -> np.ndarray:
    """The members, and the bodies that may reach one during the step."""
    near = contacts.gap <= np.add(*contacts.either(paths.travel)) + _TOUCHING * contacts.size
    near &= np.logical_or(*contacts.either(members))
    grown = np.append(members, False)
    grown[contacts.first[near]] = grown[contacts.second[near]] = True
    return grown[:-1]


def _write(motion: Kinematics, body: TrackedBody, time: float) -> None:
    x, y, ux, uy = body.state_at(time)
    motion.position[body.row] = x, y
    motion.velocity[body.row] = ux - body.drift_x, uy - body.drift_y


def _copy(motion: Kinematics) -> Kinematics:
    return Kinematics(motion.position.astype(float), motion.velocity.astype(float))
