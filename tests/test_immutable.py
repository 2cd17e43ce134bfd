"""`immutable` against the frozen dataclasses that it stands in for."""

import math
import pickle
from dataclasses import dataclass, field, replace
from itertools import product

from animc.immutable import immutable


def examples(define):
    @define
    class Single:
        x: float

    @define
    class Several(Single):
        unhashed: list = field(default_factory=list, hash=False)
        ignored: int = field(default=0, compare=False, repr=False)

    nan = math.nan
    return [
        Single(1),
        Single(1.0),
        Single(nan),
        Single(nan),
        Several(1),
        Several(1, [2]),
        Several(1, [], 3),
        1,
    ]


def test_it_compares_hashes_and_prints_like_a_frozen_dataclass():
    def observed(objects):
        return [a == b for a, b in product(objects, objects)], [*map(hash, objects)], [*map(repr, objects)]

    assert observed(examples(immutable())) == observed(examples(dataclass(frozen=True)))


@immutable(eq=False)
class Unique:
    x: int


@immutable(slots=True, kw_only=True)
class Slotted:
    x: int

    def __repr__(self):
        return "its own"


def test_without_eq_an_object_is_equal_only_to_itself():
    one = Unique(1)
    assert len({one, one, Unique(1)}) == 2


def test_it_pickles_and_keeps_a_method_of_its_own():
    assert pickle.loads(pickle.dumps(replace(Slotted(x=1), x=2))) == Slotted(x=2)
    assert repr(Slotted(x=1)) == "its own"
