import random
from collections import Counter
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod

import pytest

from tirada.games.cthulhutech.rules.distribution import readings
from tirada.games.cthulhutech.rules.more_dice import ways_after
from tirada.games.cthulhutech.rules.reading import Shape, fumbles, read
from tirada.language import Refusal

FACES = range(1, 11)


@pytest.mark.parametrize(
    ("faces", "value", "shape", "counted"),
    [
        ([7, 4, 3], 7, Shape.HIGHEST, {0}),
        ([6, 4, 4], 8, Shape.SET, {1, 2}),
        ([6, 7, 8], 21, Shape.RUN, {0, 1, 2}),
        ([3, 4, 7, 8], 8, Shape.HIGHEST, {3}),
        ([3, 4, 8, 5], 12, Shape.RUN, {0, 1, 3}),
        ([5, 4, 4, 3], 12, Shape.RUN, {0, 1, 3}),
        ([1, 2, 3, 10], 10, Shape.HIGHEST, {3}),
        ([4, 4, 8], 8, Shape.HIGHEST, {2}),
        ([9, 10, 1], 10, Shape.HIGHEST, {1}),
        ([1, 2, 3, 4, 8, 9, 10], 27, Shape.RUN, {4, 5, 6}),
    ],
)
def test_reading_a_hand(faces, value, shape, counted):
    reading = read(faces)
    assert (reading.value, reading.shape, reading.counted) == (value, shape, counted)


def test_every_hand_of_five_reads_as_the_rule_says():
    runs = [range(low, high + 1) for low in FACES for high in FACES if high - low >= 2]
    for faces in combinations_with_replacement(FACES, 5):
        sets = [face * faces.count(face) for face in faces]
        reading = read(faces)
        assert reading.value == max(sets + [sum(run) for run in runs if set(run) <= set(faces)])
        assert reading.value == sum(faces[index] for index in reading.counted)


@pytest.mark.parametrize(
    ("faces", "fumbled"),
    [([1], True), ([1, 9], True), ([1, 9, 9], False), ([1, 1, 9], True), ([2], False), ([], False)],
)
def test_ones_on_half_the_dice_fumble(faces, fumbled):
    assert fumbles(faces) is fumbled


def tally(weighted_hands):
    sound, fumbled = Counter(), Counter()
    for faces, weight in weighted_hands:
        (fumbled if fumbles(faces) else sound)[read(faces).value] += weight
    return dict(sound), dict(fumbled)


@pytest.mark.parametrize("count", range(11))
def test_readings_equal_brute_force(count):
    hands = (
        (faces, factorial(count) // prod(factorial(faces.count(face)) for face in set(faces)))
        for faces in combinations_with_replacement(FACES, count)
    )
    found = readings(count)
    assert (dict(found.sound), dict(found.fumbled)) == tally(hands)
    assert found.hands == 10**count


def test_the_largest_pool_counts_every_hand_once():
    found = readings(60)
    fumbled = sum(comb(60, ones) * 9 ** (60 - ones) for ones in range(30, 61))
    assert sum(found.fumbled.values()) == fumbled
    assert sum(found.sound.values()) == 10**60 - fumbled
    assert (found.sound[600], found.sound[590]) == (1, 60 * 9)


def test_odds_stop_at_sixty_dice():
    with pytest.raises(Refusal, match="60 dice"):
        readings(61)


@pytest.mark.parametrize("more", [1, 2, 3])
def test_the_ways_after_more_dice_equal_brute_force(more):
    seeded = random.Random(more)
    rolled = [(), (1,), (3, 4, 8), (1, 1, 5), (1, 1, 1, 1), (10, 10, 2, 6, 7, 9), (1, 2) * 20]
    rolled += [tuple(seeded.choices(FACES, k=seeded.randint(1, 9))) for _ in range(40)]
    for faces in rolled:
        sound, fumbled = tally((faces + added, 1) for added in product(FACES, repeat=more))
        for reading in range(-1, 70):
            enough = sum(ways for value, ways in sound.items() if value >= reading)
            assert ways_after(faces, more, reading) == (enough, sum(fumbled.values()))
