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

    return [Single(1), Single(1.0), Single(2), Several(1), Several(1, [2]), Several(1, [], 3), 1]


def test_it_compares_hashes_and_prints_like_a_frozen_dataclass():
    def observed(objects):
        return [a == b for a, b in product(objects, objects)], [*map(hash, objects)], [*map(repr, objects)]

    assert observed(examples(immutable())) == observed(examples(dataclass(frozen=True)))


@immutable(eq=False)
class Unique:
    x: int


@immutable(slots=True, kw_only=True)
class Slotted:
    x: float

    def __repr__(self):
        return "its own"


def test_without_eq_an_object_is_equal_only_to_itself():
    one = Unique(1)
    assert len({one, one, Unique(1)}) == 2


def test_a_field_that_is_nan_equals_itself_on_every_python():
    assert Slotted(x=math.nan) == Slotted(x=math.nan)  # for a dataclass, only before 3.13


def test_it_pickles_and_keeps_a_method_of_its_own():
    assert pickle.loads(pickle.dumps(replace(Slotted(x=1), x=2))) == Slotted(x=2)
    assert repr(Slotted(x=1)) == "its own"
