"""Matrices, which are lists of rows: their products, determinants and inverses."""

from __future__ import annotations

from functools import reduce

from animc import limits
from animc.expr.graph import Node
from animc.expr.linear.undefined import undefined_if
from animc.expr.values import Value, Vector, WrongKind, describe

Matrix = tuple[Vector, ...]

_ROUNDING = 1e-14  # of the terms of a determinant, below which it cannot be told from 0
_AS_ROWS = "write it row by row, as in [[1, 2], [3, 4]]"


def _is_vector(value: Value) -> bool:
    return isinstance(value, tuple) and all(isinstance(item, Node) for item in value)


def as_matrix(value: Value) -> Matrix:
    if not (isinstance(value, tuple) and value and all(map(_is_vector, value))):
        raise WrongKind(f"expected a matrix, not {describe(value)}", _AS_ROWS)
    if len({len(row) for row in value}) > 1:
        raise WrongKind("the rows of this matrix differ in length", _AS_ROWS)
    return value


def transpose(value: Value) -> Matrix:
    return tuple(zip(*as_matrix(value), strict=True))


def product(left: Value, right: Value) -> Value:
    """`left @ right`. A vector is a row on the left, and a column on the right."""
    for operand in (left, right):
        if not isinstance(operand, tuple):
            hint = 'to multiply by a number, use "*"' if isinstance(operand, Node) else None
            raise WrongKind(f'"@" needs matrices or vectors, not {describe(operand)}', hint)
    rows = as_matrix((left,) if _is_vector(left) else left)
    columns = as_matrix((right,)) if _is_vector(right) else transpose(right)
    if len(rows[0]) != len(columns[0]):
        message = f'"@" cannot multiply rows of {len(rows[0])} by columns of {len(columns[0])}'
        raise WrongKind(message, "to move each point of a list, write [M @ p for p in points]")
    work = len(rows) * len(columns) * len(rows[0])
    limits.require_within(work, limits.MATRIX_PRODUCTS, 'multiplications in one "@"', rows[0][0].graph.span)
    table = [
        tuple(reduce(Node.__add__, map(Node.__mul__, row, column)) for column in columns) for row in rows
    ]
    items = tuple(row[0] if _is_vector(right) else row for row in table)
    return items[0] if _is_vector(left) else items


def _square(value: Value) -> Matrix:
    matrix = as_matrix(value)
    if len(matrix) != len(matrix[0]):
        raise WrongKind(f"expected a square matrix, not one of {len(matrix)} by {len(matrix[0])}")
    limits.require_within(len(matrix), limits.MATRIX_ROWS, "rows for det or inverse", matrix[0][0].graph.span)
    return matrix


def _expanded(matrix: Matrix, signed: bool = True) -> Node:
    """Laplace's expansion, with each minor made once. It has no division, so whole numbers stay exact."""
    minors: dict[tuple[int, ...], Node] = {(column,): entry for column, entry in enumerate(matrix[-1])}

    def minor(columns: tuple[int, ...]) -> Node:
        if columns not in minors:
            row = matrix[-len(columns)]
            total = row[0].graph.number(0)
            for place, column in enumerate(columns):
                term = row[column] * minor(columns[:place] + columns[place + 1 :])
                total = total - term if signed and place % 2 else total + term
            minors[columns] = total
        return minors[columns]

    return minor(tuple(range(len(matrix))))


def determinant(value: Value) -> Node:
    return _expanded(_square(value))


def inverse(value: Value) -> Matrix:
    matrix = _square(value)
    whole, places = _expanded(matrix), range(len(matrix))
    terms = _expanded(tuple(tuple(map(abs, row)) for row in matrix), signed=False)
    hint = "guard it, as in inverse(M) if abs(det(M)) > 1e-9 else M"
    cause = "the matrix has no inverse, as its determinant is 0"
    (divisor,) = undefined_if(abs(whole) <= _ROUNDING * terms, (whole,), cause, hint)

    def cofactor(row: int, column: int) -> Node:
        rest = tuple(one[:column] + one[column + 1 :] for one in matrix[:row] + matrix[row + 1 :])
        minor = _expanded(rest) if rest else whole.graph.number(1)
        return 0 - minor if (row + column) % 2 else minor

    return tuple(tuple(cofactor(column, row) / divisor for column in places) for row in places)
