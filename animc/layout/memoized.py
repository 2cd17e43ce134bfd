"""A cache for methods that, unlike `functools.cache`, does not keep their object alive."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def memoized(method: Method) -> Method:
    """Keeps each result for as long as the object lives. The arguments must be positional and hashable."""
    attribute = f"_results_of_{method.__name__}"

    @wraps(method)
    def wrapper(self: object, *arguments: Hashable) -> Any:
        results = vars(self).setdefault(attribute, {})
        if arguments not in results:
            results[arguments] = method(self, *arguments)
        return results[arguments]

    return cast(Method, wrapper)
