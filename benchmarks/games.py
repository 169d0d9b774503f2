"""Each bundled game's odds from cold, against icepool. Both must agree on every band."""

from functools import partial

import icepool

from benchmarks.comparison import Comparison, compare
from benchmarks.odds import agreed, clear_caches, fractions, fresh_die
from tirada.games.defined import DefinedGame, hands


def ours(game, roll, **given):
    rule = DefinedGame.bundled(game).definition.rolls[roll]
    given = dict.fromkeys(("extra_dice", *rule.options), 0) | given

    def bands():
        found = hands.counted_chances(rule, given)
        return {band.key: chance for band, chance in found.bands if chance}

    return bands


def d20():
    def band(face):
        usual = "success" if face + 5 >= 15 else "failure"
        return {20: "critical", 1: "fumble"}.get(face, usual)

    return fresh_die(20).highest(2).map(band)


def percentile():
    def band(first, second, units):
        total = min(tens % 10 * 10 + units % 10 or 100 for tens in (first, second))
        limits = {"critical": 1, "extreme": 12, "hard": 30, "regular": 60, "failure": 99}
        return next((name for name, limit in limits.items() if total <= limit), "fumble")

    return icepool.map(band, *(fresh_die(10) for _ in range(3)))


def fate():
    def band(shifts):
        return (
            "style" if shifts >= 3 else "success" if shifts > 0 else "failure" if shifts else "tie"
        )

    return (4 @ icepool.Die([-1, 0, 1]) + 2 - 3).map(band)


def pbta():
    return (2 @ fresh_die(6) + 1).map(
        lambda it: "strong" if it > 9 else "weak" if it > 6 else "miss"
    )


def blades():
    def band(best, second):
        return (
            "critical" if second == 6 else "full" if best == 6 else "partial" if best > 3 else "bad"
        )

    return fresh_die(6).pool(4).highest(2).expand().map(lambda two: band(*two[::-1]), star=False)


def werewolf5():
    def dice(count, is_rage):
        return count @ fresh_die(10).map(
            lambda face: icepool.Vector([int(face > 5), int(face == 10), is_rage * (face < 3)])
        )

    def band(hits, tens, lows):
        total = hits + tens // 2 * 2
        if lows >= 2:
            return "brutal"
        if total >= 3:
            return "critical" if tens >= 2 else "success"
        return "failure" if total else "total_failure"

    return (dice(7, 0) + dice(3, 1)).map(band, star=True)


def comparisons():
    for question, our, peer in (
        (
            "+5 dif 15 ataque ventaja",
            ours("d20", "attack", number=5, difficulty=15, advantage=1),
            d20,
        ),
        ("60 bonus 1", ours("percentile", "check", number=60, bonus=1), percentile),
        ("+2 dif 3", ours("fate", "action", number=2, difficulty=3), fate),
        ("+1", ours("pbta", "move", number=1), pbta),
        ("4", ours("blades", "action", number=4), blades),
        (
            "10 rabia 3 dif 3",
            ours("werewolf5", "test", number=10, difficulty=3, rage_dice=3),
            werewolf5,
        ),
    ):
        theirs = partial(lambda build: fractions(build()), peer)
        yield Comparison(f"{peer.__name__}: {question}", our, theirs, 10)


if __name__ == "__main__":
    compare(map(agreed, comparisons()), "icepool", before_each=clear_caches)
