"""Polynomials with integer coefficients, as lists from the constant term up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice, pairwise


def power(polynomial: Sequence[int], exponent: int) -> list[int]:
    """A polynomial, whose constant term is not zero, raised to a power."""
    length = (len(polynomial) - 1) * exponent + 1
    return list(islice(series_power([*polynomial, 0], exponent), length))


def series_power(series: Sequence[int], exponent: int) -> Iterator[int]:
    """A power of the series that repeats its last given coefficient for ever.

    A die's weights seldom change from one face to the next, so the series is Q / (1 − x) for a Q
    with few terms. Its power F then satisfies Q (1 − x) F' = exponent (Q' (1 − x) + Q) F, which
    gives each coefficient from a few earlier ones, however many sides the die has.
    """
    left: Counter[int] = Counter()  # Q (1 − x)
    right: Counter[int] = Counter()  # exponent (Q' (1 − x) + Q) x
    for degree, (before, weight) in enumerate(pairwise([0, *series])):
        if step := weight - before:
            left[degree] += step
            left[degree + 1] -= step
            right[degree] += exponent * step * degree
            right[degree + 1] += exponent * step * (1 - degree)
    terms = [(back, right[back] + left[back] * back, left[back]) for back in sorted(left) if back]

    found = [series[0] ** exponent]
    for degree in count(1):
        yield found[-1]
        total = 0
        for back, constant, slope in terms:
            if back > degree:
                break
            total += (constant - slope * degree) * found[degree - back]
        found.append(total // (series[0] * degree))


def product(left: Sequence[int], right: Sequence[int]) -> list[int]:
    """The product of two polynomials with no negative coefficient, in one multiplication."""
    width = bytes_for(sum(left) * sum(right))
    return unpack(pack(left, width) * pack(right, width), width)


def bytes_for(largest: int) -> int:
    return largest.bit_length() // 8 + 1


def pack(polynomial: Sequence[int], width: int) -> int:
    """A polynomial as one integer, `width` bytes to a coefficient."""
    return int.from_bytes(b"".join([term.to_bytes(width) for term in reversed(polynomial)]))


def unpack(packed: int, width: int) -> list[int]:
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    return [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]
