"""Connects an apparatus to the scene's state and formulas.

The solvers work on one array: the coordinates of all frames, their velocities, and then the island's other
variables, which are integrated along with them.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from animc import portable_math
from animc.bind.mechanics.records import Mechanism
from animc.bind.mechanics.results import Solution
from animc.expr.graph import Node, walk
from animc.expr.program import Program
from animc.expr.state import TIME, Numbers, Population, State, T
from animc.simulate.mechanics.apparatus import Apparatus, Assembler
from animc.simulate.ode.integrators import Equations

_JUMPING = ("select", "<", "<=", "==", "!=", "sign", "floor", "%", "min", "max", "abs", "stateful")


class _Table:
    """Computes a few numbers for each copy of some objects, as one flat list."""

    def __init__(self, parts: Iterable[tuple[Population | None, Sequence[Node]]]) -> None:
        parts = list(parts)
        self._shapes = [(copies, len(nodes)) for copies, nodes in parts]
        self._has_copies = any(copies for copies, _ in parts)
        self.nodes = [node.graph.lift(node, copies) for copies, nodes in parts for node in nodes]
        self.program = Program(self.nodes)

    def __call__(self, state: State) -> Sequence[float]:
        values = self.program.run(state)
        if not self._has_copies:
            return values
        flat: list[float] = []
        columns = iter(values)
        for copies, width in self._shapes:
            rows = np.empty((copies.size(state) if copies else 1, width))
            for column in range(width):
                rows[:, column] = next(columns)
            flat += rows.ravel().tolist()
        return flat


class Formulas:
    """The compiled formulas of an island's mechanisms."""

    def __init__(self, mechanisms: Sequence[Mechanism], assembler: Assembler, others: Equations) -> None:
        bodies, driven = assembler.bodies, assembler.driven
        self.bodies, self.others = bodies, others
        self.solutions = [mechanism.solution.index for mechanism in mechanisms]
        pushed = [(b.of.copies, [b.of.present.select(node, 0) for node in b.acceleration]) for b in bodies]
        self.accelerations = _Table([*pushed, *((one.of.copies, one.acceleration) for one in driven)])
        self.poses = _Table((one.of.copies, one.pose) for one in driven)
        self.velocities = _Table((one.of.copies, one.velocity) for one in driven)
        self.motors = _Table((joint.of.copies, joint.motor) for joint in assembler.joints if joint.motor)
        self.variables = [slot.index for body in bodies for slot in body.variables]
        nodes = [node for table in (self.accelerations, self.poses, self.motors) for node in table.nodes]
        outside = {T, TIME, *others.indices}
        changing = outside.union(self.variables)

        def reads(node: Node, indices: set[int]) -> bool:
            return any(slot.index in indices for slot in node.reads)

        # Whether forces and motors are constant between events, as uniform gravity is.
        self.is_uniform = not any(reads(node, changing) for node in nodes)
        # Whether they change only as fast as the bodies move, so that the motion itself tells a safe step.
        self.is_smooth = not others.slots and not any(
            reads(node, outside)
            or (node.op in _JUMPING and reads(node.args[0] if node.op == "select" else node, changing))
            for node in walk(nodes)
        )

    def check(self, state: State) -> None:
        """Raises the error of the formula that has no finite value, if there is one."""
        for table in (self.accelerations, self.poses, self.velocities, self.motors):
            table.program.checked(state)
        Program(self.others.nodes).checked(state)


class Dynamics:
    """An apparatus with the formulas that move it. `base` has the state that the solvers leave alone."""

    def __init__(self, apparatus: Apparatus, formulas: Formulas, base: State, dt: float) -> None:
        self.apparatus, self.formulas, self.base, self.dt = apparatus, formulas, base, dt
        self.size = apparatus.size

    def read(self) -> np.ndarray:
        """The array for the base state."""
        state, apparatus, size = self.base, self.apparatus, self.size
        y = np.zeros(2 * size)
        for body in self.formulas.bodies:
            q, v, (origin_x, origin_y), (centre_x, centre_y) = self._views(
                y, body.of.identity, body.of.copies
            )
            q[:, 0], q[:, 1] = origin_x, origin_y
            for view, slot in zip((q[:, 0], q[:, 1], v[:, 0], v[:, 1]), body.translation, strict=False):
                view += state[slot.index]
            q[:, 2] = state[body.rotation.index] if body.rotation else 0.0
            v[:, 2] = state[body.spin.index] if body.spin else 0.0
            if centre_x.any() or centre_y.any():
                sin, cos = portable_math.sincos(q[:, 2].copy())
                q[:, 0] += cos * centre_x - sin * centre_y
                q[:, 1] += sin * centre_x + cos * centre_y
        y[size:][np.array(apparatus.inverse) == 0] = 0.0
        others = [np.atleast_1d(state[index]) for index in self.formulas.others.indices]
        return self.synchronised(np.concatenate([y, *others]), state)

    def _views(self, y: np.ndarray, identity: str, copies: Population | None) -> tuple[np.ndarray, ...]:
        """The coordinates and velocities of one object's frames, and their origins and centres."""
        apparatus, first = self.apparatus, self.apparatus.first_frames[identity]
        last = first + 3 * (copies.size(self.base) if copies else 1)
        constants = apparatus.cache.get(Dynamics)
        if constants is None:
            constants = apparatus.cache[Dynamics] = np.array(
                [apparatus.origins, apparatus.centres]
            ).transpose(0, 2, 1)
        q, v = y[first:last].reshape(-1, 3), y[self.size + first : self.size + last].reshape(-1, 3)
        return q, v, *constants[:, :, first // 3 : last // 3]

    def synchronised(self, y: np.ndarray, state: State) -> np.ndarray:
        """With the driven frames where their formulas put them in that state."""
        if self.apparatus.driven:
            first, size, y = self.apparatus.driven[0], self.size, y.copy()
            y[first:size], y[size + first : 2 * size] = (
                self.formulas.poses(state),
                self.formulas.velocities(state),
            )
        return y

    def state(self, t: float, y: np.ndarray, values: list[float] | None = None) -> State:
        """The scene's state. `values` is the array as a list, if the caller has that already."""
        state, apparatus, size, values = self.base[:], self.apparatus, self.size, values or y.tolist()
        state[T] = state[TIME] = t
        for body in self.formulas.bodies:
            parts: Sequence[Numbers]
            origin: Numbers
            centre: Numbers
            if body.of.copies:
                q, v, origin, centre = self._views(y, body.of.identity, body.of.copies)
                parts, is_off_centre = (*q.T.copy(), *v.T.copy()), centre.any()
            else:
                frame = apparatus.first_frames[body.of.identity]
                parts = values[frame : frame + 3] + values[size + frame : size + frame + 3]
                origin, centre = apparatus.origins[frame // 3], apparatus.centres[frame // 3]
                is_off_centre = centre[0] or centre[1]
            x, y_, angle, vx, vy, spin = parts
            if is_off_centre:
                sin, cos = portable_math.sincos(angle)
                x, y_ = x - (cos * centre[0] - sin * centre[1]), y_ - (sin * centre[0] + cos * centre[1])
            for slot, value in zip(body.translation, (x - origin[0], y_ - origin[1], vx, vy), strict=False):
                state[slot.index] = value
            if body.spin and body.rotation:
                state[body.rotation.index], state[body.spin.index] = angle, spin
        place = 2 * size
        for slot in self.formulas.others.slots:
            count = slot.copies.size(state) if slot.copies else 1
            state[slot.index] = y[place : place + count].copy() if slot.copies else values[place]
            place += count
        return state

    def applied(self, state: State) -> tuple[list[float], Sequence[float]]:
        """The acceleration of each coordinate without contacts and joints, and the motors."""
        return [0.0, 0.0, 0.0, *self.formulas.accelerations(state)], self.formulas.motors(state)

    def other_slopes(self, state: State, solution: Solution) -> list[float]:
        """The rates of the other variables. It changes the state, which must be the caller's own."""
        for index in self.formulas.solutions:
            state[index] = solution
        slopes: list[float] = []
        for slot, slope in zip(self.formulas.others.slots, self.formulas.others.slopes(state), strict=True):
            slopes += np.broadcast_to(slope, slot.copies.size(state)).tolist() if slot.copies else [slope]
        return slopes
