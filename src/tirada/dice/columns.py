"""Arithmetic on one number, or on a column that has a number for each of many hands."""

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, TypeAlias

from tirada.dice.limits import check_number
from tirada.dice.tree import Number

Column: TypeAlias = Number | list[Number]
"""What is the same for every hand stays one number."""


def each_of(column: Column) -> Iterable[Number]:
    return column if isinstance(column, list) else repeat(column)


def applied(function: Callable[[Any], Number], column: Column) -> Column:
    return list(map(function, column)) if isinstance(column, list) else function(column)


def combined(function: Callable[[Any, Any], Number], left: Column, right: Column) -> Column:
    if isinstance(left, list) or isinstance(right, list):
        return list(map(function, each_of(left), each_of(right)))
    return function(left, right)


def chosen(answers: list[Number], then: Column, otherwise: Column) -> Column:
    hands = zip(answers, each_of(then), each_of(otherwise), strict=False)
    return [yes if answer else no for answer, yes, no in hands]


def checked(column: Column) -> Column:
    if not isinstance(column, list):
        return check_number(column)
    if column:
        check_number(max(max(column), -min(column)))
    return column
