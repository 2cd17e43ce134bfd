"""Continuous collision detection: when a moving body next hits a body, wall or limit.

It works on one pair at a time in Python floats, which is quicker than arrays for so few numbers.
"""

from math import inf, sqrt
from typing import NamedTuple

from animc.simulate.contacts.bodies import OVERLAP, Bodies, Trajectories

# The gap, the normal towards the body, and whether the surfaces curve away from each other there.
Separation = tuple[float, float, float, bool]

_TOUCHING = 1e-12  # of a body's size
_ROUNDING = 1e-13  # of a speed
_GRAZING = 3e-5  # radians: a curved surface met at this angle is dented by less than OVERLAP


class Obstacle:
    """Something to bounce off. At `time` it is at (x, y) with velocity u and acceleration a."""

    time = x = y = ux = uy = ax = ay = drift_x = drift_y = inverse_mass = 0.0
    restitution = 1.0
    version = 0  # rises when the path changes, which invalidates the impacts predicted on it

    def state_at(self, time: float) -> tuple[float, float, float, float]:
        return self.x, self.y, 0.0, 0.0

    def separation(self, body: "MovingBody", x: float, y: float, ux: float, uy: float) -> Separation:
        """The gap and normal to a body at this relative position. At a corner the velocity picks the face."""
        raise NotImplementedError

    def sliding_range(self, body: "MovingBody", nx: float, ny: float) -> tuple[float, float] | None:
        """How far back and forth the body could slide on this, if it is a fixed face with that normal."""
        return None


class MovingBody(Obstacle):
    """A disc or a cart (an unrotated rectangle) on a parabola. `home` is where it began the step."""

    def __init__(self, row: int, bodies: Bodies, paths: Trajectories) -> None:
        self.row = row
        self.x, self.y = self.home = paths.start.position[row].tolist()
        self.ax, self.ay = self.free_acceleration = paths.acceleration[row].tolist()
        self.drift_x, self.drift_y = paths.drift[row].tolist()
        vx, vy = paths.start.velocity[row].tolist()
        self.ux, self.uy = vx + self.drift_x, vy + self.drift_y
        self.half_x, self.half_y = bodies.half_size[row].tolist()
        self.size = min(self.half_x, self.half_y)
        self.radius = 0.0 if bodies.is_cart[row] else self.half_x
        self.inverse_mass = 1.0 / bodies.mass.item(row)
        self.restitution = bodies.restitution.item(row)
        self.time, self.version = 0.0, 0
        self.is_sliding = False
        self.overlaps = False

    def state_at(self, time: float) -> tuple[float, float, float, float]:
        t = time - self.time
        gain_x, gain_y = self.ax * t, self.ay * t
        x, y = self.x + (self.ux + 0.5 * gain_x) * t, self.y + (self.uy + 0.5 * gain_y) * t
        return x, y, self.ux + gain_x, self.uy + gain_y

    def advance(self, time: float) -> None:
        self.x, self.y, self.ux, self.uy = self.state_at(time)
        self.time = time
        self.version += 1

    def kick(self, impulse_x: float, impulse_y: float) -> None:
        self.ux += impulse_x * self.inverse_mass
        self.uy += impulse_y * self.inverse_mass
        self.ax, self.ay = self.free_acceleration
        self.is_sliding = False

    def slide(self, nx: float, ny: float) -> None:
        """Keeps only the motion along a surface, until the next kick."""
        self.ux, self.uy = _tangential(self.ux, self.uy, nx, ny)
        self.ax, self.ay = _tangential(self.ax, self.ay, nx, ny)
        self.drift_x, self.drift_y = _tangential(self.drift_x, self.drift_y, nx, ny)
        self.is_sliding = True

    def separation(self, body: "MovingBody", x: float, y: float, ux: float, uy: float) -> Separation:
        radius = self.radius + body.radius
        if not (self.radius and body.radius):
            clear_x = abs(x) - (self.half_x + body.half_x - radius)
            clear_y = abs(y) - (self.half_y + body.half_y - radius)
            side_x, side_y = _sign(x), _sign(y)
            if not radius or clear_x <= 0 or clear_y <= 0:
                faces = [(clear_x - radius, side_x, 0.0), (clear_y - radius, 0.0, side_y)]
                return _widest(faces, ux, uy, body.size)
            x, y = side_x * clear_x, side_y * clear_y
        distance = sqrt(x * x + y * y)
        if distance == 0:
            return -radius, _sign(ux), 0.0, True
        return distance - radius, x / distance, y / distance, True


class Limit(Obstacle):
    """A horizontal or vertical half-plane that bounds a body, such as an edge of the scene."""

    def __init__(self, nx: float, ny: float, coordinate: float) -> None:
        self.nx, self.ny, self.level = nx, ny, coordinate * (nx + ny)

    def separation(self, body: MovingBody, x: float, y: float, ux: float, uy: float) -> Separation:
        nx, ny = self.nx, self.ny
        return x * nx + y * ny - self.level - (body.half_x if nx else body.half_y), nx, ny, False

    def sliding_range(self, body: MovingBody, nx: float, ny: float) -> tuple[float, float] | None:
        is_touching = self.separation(body, body.x, body.y, 0.0, 0.0)[0] <= OVERLAP * body.size
        return (-inf, inf) if is_touching and (nx, ny) == (self.nx, self.ny) else None


class Wall(Obstacle):
    """A fixed segment, given by its centre, unit tangent and half length."""

    def __init__(self, start: list[float], end: list[float], restitution: float) -> None:
        self.x, self.y = 0.5 * (start[0] + end[0]), 0.5 * (start[1] + end[1])
        dx, dy = end[0] - start[0], end[1] - start[1]
        length = sqrt(dx * dx + dy * dy)
        self.tx, self.ty = (dx / length, dy / length) if length else (1.0, 0.0)
        self.half_length = 0.5 * length
        self.restitution = restitution

    def separation(self, body: MovingBody, x: float, y: float, ux: float, uy: float) -> Separation:
        tx, ty = self.tx, self.ty
        along, across = x * tx + y * ty, y * tx - x * ty
        side = _sign(across)
        if not body.radius:
            faces = [
                (abs(across) - body.half_x * abs(ty) - body.half_y * abs(tx), -side * ty, side * tx),
                (abs(x) - body.half_x - self.half_length * abs(tx), _sign(x), 0.0),
                (abs(y) - body.half_y - self.half_length * abs(ty), 0.0, _sign(y)),
            ]
            return _widest(faces, ux, uy, body.size)
        beyond = _sign(along) * max(abs(along) - self.half_length, 0.0)
        distance = sqrt(beyond * beyond + across * across)
        if not (beyond and distance):
            return distance - body.radius, -side * ty, side * tx, False
        nx, ny = (beyond * tx - across * ty) / distance, (beyond * ty + across * tx) / distance
        return distance - body.radius, nx, ny, True

    def sliding_range(self, body: MovingBody, nx: float, ny: float) -> tuple[float, float] | None:
        x, y = self.x - body.x, self.y - body.y
        height = body.radius or body.half_x * abs(nx) + body.half_y * abs(ny)
        if abs(self.tx * nx + self.ty * ny) > OVERLAP or not 0 <= -(x * nx + y * ny) <= height * (
            1 + OVERLAP
        ):
            return None
        overhang = 0.0 if body.radius or (nx and ny) else body.half_x * abs(ny) + body.half_y * abs(nx)
        middle, half = y * nx - x * ny, self.half_length + overhang + OVERLAP * body.size
        return middle - half, middle + half


class Impact(NamedTuple):
    """When and how a body touches an obstacle. The normal (nx, ny) points towards the body."""

    time: float
    nx: float
    ny: float
    is_curved: bool
    approach: float  # speed along the normal
    pressure: float  # acceleration along the normal, or zero if that does not close the gap


def next_impact(body: MovingBody, other: Obstacle, now: float, until: float) -> Impact | None:
    """When `body`, whose state is that of `now`, next hits `other` or leans on it.

    This is conservative advancement. Both shapes are convex, so they cannot touch before the plane between
    them is crossed. Repeated leaps to that moment never pass a contact, and converge like Newton's method.
    An overlap counts as touching: it may not deepen.
    """
    x, y, ux, uy = other.state_at(now)
    noise = _ROUNDING * (abs(body.ux) + abs(body.uy) + abs(ux) + abs(uy))
    touching = _TOUCHING * body.size + 1e-15 * (abs(body.x) + abs(body.y) + abs(x) + abs(y))
    x, y, ux, uy = body.x - x, body.y - y, body.ux - ux, body.uy - uy
    ax, ay = body.ax - other.ax, body.ay - other.ay
    gap, nx, ny, is_curved = other.separation(body, x, y, ux, uy)
    overlap = 0.0
    if gap < 0:
        overlap = -gap
        if overlap > OVERLAP * body.size + touching:
            body.overlaps = True
            if isinstance(other, MovingBody):
                other.overlaps = True
    for _ in range(100):
        gap += overlap
        speed, acceleration = ux * nx + uy * ny, ax * nx + ay * ny
        if gap <= touching:
            angle = _GRAZING if is_curved else _ROUNDING
            still = noise + angle * (abs(ux) + abs(uy))
            is_pressed = -acceleration > noise / until + angle * (abs(ax) + abs(ay))
            drift = (body.drift_x - other.drift_x) * nx + (body.drift_y - other.drift_y) * ny
            is_leaning = is_pressed and (speed <= still or abs(speed - drift) <= still)
            if speed < -still or is_leaning:
                return Impact(now, nx, ny, is_curved, -speed, -acceleration if is_pressed else 0.0)
            if not is_pressed:
                return None
            gap = 0.0
        leap = _time_to_close(gap, speed, acceleration)
        now += leap
        if not now <= until:
            return None
        x, y = x + (ux + 0.5 * ax * leap) * leap, y + (uy + 0.5 * ay * leap) * leap
        ux, uy = ux + ax * leap, uy + ay * leap
        gap, nx, ny, is_curved = other.separation(body, x, y, ux, uy)
    return Impact(now, nx, ny, is_curved, -(ux * nx + uy * ny), max(-(ax * nx + ay * ny), 0.0))


def _time_to_close(gap: float, speed: float, acceleration: float) -> float:
    discriminant = speed * speed - 2 * acceleration * gap
    if speed < 0:
        return 2 * gap / (sqrt(discriminant) - speed) if discriminant >= 0 else inf
    return (speed + sqrt(discriminant)) / -acceleration if acceleration < 0 else inf


def _widest(faces: list[tuple[float, float, float]], ux: float, uy: float, size: float) -> Separation:
    """The face with the largest gap. Of tied ones, the least approached, so that carts glide over joints."""
    gap, nx, ny = max(faces)
    tied = gap - OVERLAP * size
    for face in faces:
        if face[0] >= tied and face[1] * ux + face[2] * uy > nx * ux + ny * uy:
            gap, nx, ny = face
    return gap, nx, ny, False


def _tangential(x: float, y: float, nx: float, ny: float) -> tuple[float, float]:
    """The vector without its component along the normal."""
    normal = x * nx + y * ny
    return x - normal * nx, y - normal * ny


def _sign(value: float) -> float:
    return -1.0 if value < 0 else 1.0
