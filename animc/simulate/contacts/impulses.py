"""An iterative solver for the impulses at many contacts at once: approximate, at a bounded cost."""

import numpy as np

from animc.simulate.contacts.narrow_phase import Contacts

_CONVERGED = 1e-12  # as a share of the largest push


class ImpulseSolver:
    """Solves for a push at each contact. A push is an impulse, or a mass times a displacement."""

    def __init__(self, contacts: Contacts, mass: np.ndarray) -> None:
        first, second = contacts.first, contacts.second
        nx, ny = contacts.normal.T
        self._slots = 2 * len(mass) + 2  # x and y of each body, then of all that is fixed
        self._slot = np.array([2 * first, 2 * first + 1, 2 * second, 2 * second + 1])
        direction = np.array([nx, ny, -nx, -ny])
        self._response = direction * np.repeat(contacts.either(1.0 / mass), 2, axis=0)
        # A body pushed by several contacts at once yields to each as if it were lighter: by the
        # largest eigenvalue of the sum of their normals' outer products. Rounds stay stable up to a third
        # bolder than that, which stiffens a pile; a lone contact is still solved in one.
        ends = np.concatenate([first, second])
        xx, xy, yy = (
            np.bincount(ends, np.concatenate([product, product]), len(mass) + 1)[:-1]
            for product in (nx * nx, nx * ny, ny * ny)
        )
        crowding = 0.5 * (xx + yy + np.sqrt((xx - yy) * (xx - yy) + 4 * xy * xy))
        self._stiffness = 1.0 / np.add(*contacts.either(np.maximum(crowding / 1.3, 1.0) / mass))
        self._feedback = direction * self._stiffness

    def effect(self, pushes: np.ndarray) -> np.ndarray:
        """(n, 2): what the pushes add to each body's velocity or position."""
        return self._spread(pushes)[:-2].reshape(-1, 2)

    def solve(self, shortfall: np.ndarray, pushes: np.ndarray, rounds: int) -> np.ndarray:
        """Improves `pushes` towards the smallest non-negative ones that widen each gap by its shortfall.

        This is projected gradient descent with Nesterov's momentum, which carries a load through k
        layers in about k rounds where plain relaxation needs k squared.
        """
        wanted = shortfall * self._stiffness
        ahead = pushes
        for done in range(rounds):
            parts = self._spread(ahead).take(self._slot)
            parts *= self._feedback
            halves = parts[:2] + parts[2:]
            improved = ahead + wanted
            improved -= halves[0]
            improved -= halves[1]
            np.maximum(improved, 0.0, out=improved)
            if done % 8 == 1 and np.abs(improved - ahead).max() <= _CONVERGED * improved.max():
                return improved
            ahead = improved - pushes
            ahead *= done / (done + 3)
            ahead += improved
            pushes = improved
        return pushes

    def _spread(self, pushes: np.ndarray) -> np.ndarray:
        # bincount adds in the order given, so the bits are the same everywhere.
        return np.bincount(self._slot.ravel(), (self._response * pushes).ravel(), self._slots)
