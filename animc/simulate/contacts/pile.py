"""Resting contact between bodies: settles stacks and piles, all at once and approximately.

Positions are corrected first. The bounded solver leaves slight overlaps, deeper where the load is
greater, and they are all the memory that a pile has: the pushes that they cause in the next step are a
first guess at its impulses, and for a pile at rest that guess is exact.
"""

from math import ceil, sqrt

import numpy as np

from animc.simulate.contacts.bodies import OVERLAP, Bodies, Kinematics, Walls, dots, lengths, mean
from animc.simulate.contacts.clusters import clusters
from animc.simulate.contacts.impulses import ImpulseSolver
from animc.simulate.contacts.narrow_phase import Contacts, find_contacts, reach_for, wall_reach

_POSITION_ROUNDS = 28
_VELOCITY_ROUNDS = 8
_LONGEST_SAG = 0.077  # of a body's size: acceleration times the square of a substep
_MOST_SUBSTEPS = 16
# A step this long, in seconds, removes a fifth of an overlap, and a fraction of the body's size besides.
_EASING_TIME = 1 / 120
_GENTLE, _FIRM = 0.02, 0.15  # that fraction, outside a pile and within one


def settle(
    bodies: Bodies,
    walls: Walls,
    start: Kinematics,
    end: Kinematics,
    h: float,
    members: np.ndarray,
    known: tuple[Contacts, np.ndarray] | None,
) -> tuple[Kinematics, np.ndarray]:
    """Corrects the motion of the `members` from `start` to `end`, in substeps, and counts their bounces.

    `known` has the contacts at `start` and the reach that found them, if the caller has them already.
    """
    rows = members.nonzero()[0]
    gained = end.velocity - start.velocity
    sag = mean(lengths(gained)[rows]) * h / mean(bodies.size[rows])
    substeps = max(1, ceil(min(sqrt(sag / _LONGEST_SAG), _MOST_SUBSTEPS)))
    hits = np.zeros(len(members), np.int64)
    shifted, kicked = np.zeros((2, *gained.shape))
    now = start
    for substep in range(1, substeps + 1):
        left = 1 - substep / substeps
        free_position = end.position - left * (end.position - start.position + 0.5 * h * (1 - left) * gained)
        shifted += kicked * (h / substeps)
        free = Kinematics(free_position + shifted, end.velocity - left * gained + kicked)
        if known is None or substeps > 1:
            reach = reach_for(bodies, lengths(free.position - now.position))
            known = find_contacts(bodies, walls, now.position, free.position, reach, rows), reach
        shift, kick, bounces = _correct(bodies, *known, now, free, h / substeps)
        shifted += shift
        kicked += kick
        hits += bounces
        now = Kinematics(free.position + shift, free.velocity + kick)
    return Kinematics(_added(end.position, shifted), _added(end.velocity, kicked)), hits


def ease_apart(bodies: Bodies, walls: Walls, position: np.ndarray, h: float, rows: np.ndarray) -> np.ndarray:
    """Moves overlapping bodies some way out of each other and of walls, without giving them speed."""
    reach = 0.2 * bodies.size
    contacts = find_contacts(bodies, walls, position, position, reach, rows)
    if not len(contacts.gap):
        return position
    shift, _ = _solve_positions(bodies, contacts, reach, np.zeros(position.shape), h, _GENTLE)
    return _added(position, shift)


def _correct(
    bodies: Bodies, contacts: Contacts, reach: np.ndarray, start: Kinematics, free: Kinematics, h: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What contacts add to each position and velocity, and each body's bounces."""
    count = len(reach)
    nothing = np.zeros((count, 2))
    if not len(contacts.gap):
        return nothing, nothing, np.zeros(count, np.int64)
    move = free.position - start.position
    shift, pushes = _solve_positions(bodies, contacts, reach, move, h, _FIRM)
    closed = (pushes > 0) | (contacts.gap + contacts.opening(move + shift) <= OVERLAP * contacts.size)
    if not closed.any():
        return shift, nothing, np.zeros(count, np.int64)
    contacts, pushes = contacts.where(closed), pushes[closed]

    # Anything slower than a few steps of falling, or a fall from a hundredth of its size, is resting.
    gained = np.maximum(*contacts.either(lengths(free.velocity - start.velocity)))
    slow = np.maximum(3 * gained, np.sqrt(0.02 * contacts.size * gained / h))
    approach = -contacts.opening(start.velocity)
    is_impact = approach > slow + 1e-6 * lengths(start.velocity)[contacts.first]
    rebound = np.where(is_impact, contacts.restitution * approach, 0.0)
    kick = _solve_velocities(bodies.mass, contacts, free.velocity, pushes / h, rebound)
    is_hit = is_impact & (contacts.gap >= -OVERLAP * contacts.size)
    struck = np.concatenate([contacts.first[is_hit], contacts.second[is_hit]])
    return shift, kick, np.bincount(struck, minlength=count + 1)[:-1]


def _solve_positions(
    bodies: Bodies, contacts: Contacts, reach: np.ndarray, move: np.ndarray, h: float, firmness: float
) -> tuple[np.ndarray, np.ndarray]:
    """The correction to `move` that keeps gaps open and shrinks overlaps, and the pushes that cause it."""
    overlap = np.maximum(-contacts.gap, 0.0)
    # Like the sag under a load, the easing goes with h squared, so a short step makes no pile jump.
    pace = min(1.0, h / _EASING_TIME)
    easing = pace * pace * np.minimum(overlap, 0.2 * overlap + firmness * contacts.size)
    room = contacts.gap + overlap - easing
    solver = ImpulseSolver(contacts, bodies.mass)
    pushes = solver.solve(-room - contacts.opening(move), np.zeros(len(room)), _POSITION_ROUNDS)
    shift = solver.effect(pushes)

    # Whatever the solver has left undone, walls and limits are hard.
    is_fixed = contacts.second == len(reach)
    fixed, fixed_rows = contacts.where(is_fixed), is_fixed.nonzero()[0]
    free_room = np.maximum(fixed.gap, 0.0)
    for _ in range(4):
        depth = -free_room - fixed.opening(move + shift)
        inside = (depth > 1e-13 * fixed.size).nonzero()[0]
        if not len(inside):
            break
        inside = inside[np.argsort(-depth[inside], kind="stable")]
        body, deepest = np.unique(fixed.first[inside], return_index=True)
        chosen = inside[deepest]
        shift[body] += fixed.normal[chosen] * depth[chosen, None]
        pushes[fixed_rows[chosen]] += depth[chosen] * bodies.mass[body]

    # In a sharp wedge, or beyond the walls that were sought, a body stops short.
    total = move + shift
    farthest = wall_reach(bodies, reach)
    share = farthest / np.maximum(lengths(total), farthest)
    closing = -fixed.opening(total)
    through = closing > free_room + 0.1 * OVERLAP * fixed.size
    np.minimum.at(share, fixed.first[through], free_room[through] / closing[through])
    return shift - total * (1 - share)[:, None], pushes


def _solve_velocities(
    mass: np.ndarray, contacts: Contacts, velocity: np.ndarray, guess: np.ndarray, rebound: np.ndarray
) -> np.ndarray:
    """The change of velocity that opens each contact at its rebound speed, adding energy to no cluster."""
    count = len(mass)
    solver = ImpulseSolver(contacts, mass)
    paired = contacts.second < count
    label = clusters(count, contacts.first[paired], contacts.second[paired])

    def least_energy_multiple(kick: np.ndarray) -> np.ndarray:
        """For each body, the multiple of the kick that leaves its cluster the least kinetic energy."""
        against = np.bincount(label, -mass * dots(velocity, kick), count)
        square = np.bincount(label, mass * dots(kick, kick), count)
        return (np.maximum(against, 0.0) / (square + (square == 0)))[label]

    guess = guess * least_energy_multiple(solver.effect(guess))[contacts.first]
    kick = solver.effect(solver.solve(rebound - contacts.opening(velocity), guess, _VELOCITY_ROUNDS))
    # At twice the least-energy multiple, the energy is back to what it was.
    return kick * np.minimum(2 * least_energy_multiple(kick), 1.0)[:, None]


def _added(values: np.ndarray, change: np.ndarray) -> np.ndarray:
    """The sum, but with the same bits, even of a negative zero, where `change` is zero."""
    return np.where(change == 0, values, values + change)
