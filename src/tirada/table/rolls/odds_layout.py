"""Odds, laid out for a reader."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from tirada.dice.odds import Odds
from tirada.dice.result import spelt_target
from tirada.dice.tree import Condition
from tirada.language import Label, Phrase, phrase
from tirada.table.model.layout import Bar, Block, Blocks, Chart, Grid, Text, Tone
from tirada.table.rolls.odds import Prospect, success

_MOST_BARS = 60
_UNSEEN = Fraction(1, 1000)
_LONGEST_FRACTION = 10**12
# A fraction that is compared with a float converts it every time.
_TINY, _ALMOST = Fraction(0.0005), Fraction(0.9995)


def percent(chance: Fraction | float) -> Phrase:
    """Never rounds what can happen down to 0%, nor what can fail up to 100%."""
    if 0 < chance < _TINY:
        return phrase("odds.tiny")
    if _ALMOST <= chance < 1:
        return phrase("odds.almost")
    return phrase("odds.percent", number=decimal(chance * 100))


def decimal(value: Fraction | float) -> Label:
    whole, _, tenths = f"{float(value):.1f}".replace("-", "−").partition(".")
    return whole if tenths == "0" else phrase("odds.decimal", whole=whole, tenths=tenths)


def main_figure(found: Prospect) -> Phrase:
    odds = found.odds
    if found.contest:
        return phrase("odds.to_win", chance=percent(found.contest.win))
    if odds.difficulty is not None or odds.bands:
        return phrase("odds.to_succeed", chance=percent(success(odds)))
    mean = sum(total * float(chance) for total, chance in odds.totals.items())
    return phrase("odds.mean", mean=decimal(mean))


def headline(found: Prospect) -> Phrase:
    """The one figure that matters most, with the risk beside it."""
    parts: list[Label] = [main_figure(found)]
    for outcome, chance in found.odds.outcomes.items():
        if outcome in ("fumble", "botch") and chance:
            parts.append(phrase(f"odds.to_{outcome}", chance=percent(chance)))
    return phrase("list.terms", terms=tuple(parts))


def layout(found: Prospect) -> Blocks:
    """The headline comes first, and is all that a live preview needs."""
    odds = found.odds
    blocks: list[Block] = [Text(headline(found), Tone.STRONG), _chart(odds)]
    rows: list[tuple[Label, Fraction]] = [(band.name, chance) for band, chance in odds.bands]
    rows = rows or [(phrase(f"outcome.{it}"), chance) for it, chance in odds.outcomes.items()]
    if contest := found.contest:
        sides = (("win", contest.win), ("tie", contest.tie), ("lose", contest.lose))
        rows[:0] = [(phrase(f"odds.{side}"), chance) for side, chance in sides]
    if rows:
        blocks.append(Grid(tuple((name, percent(chance), _exact(chance)) for name, chance in rows)))
    if found.done_within:
        bars = (Bar(str(rolls), float(chance)) for rolls, chance in enumerate(found.done_within, 1))
        blocks.append(Chart(phrase("odds.done_within"), tuple(bars)))
    if odds.omitted:
        blocks.append(Text(phrase("odds.omitted", mass=f"{float(odds.omitted):.1e}"), Tone.QUIET))
    return tuple(blocks)


def _exact(chance: Fraction) -> str:
    return str(chance) if chance.denominator < _LONGEST_FRACTION else ""


def _chart(odds: Odds) -> Chart:
    """Tails too thin to see are left off, and a wide range is grouped with the mark on an edge."""
    tallest = max(odds.totals.values())
    seen = [total for total, chance in odds.totals.items() if chance >= tallest * _UNSEEN]
    lowest, highest = min(seen), max(seen)
    width = (highest - lowest) // _MOST_BARS + 1
    target = odds.difficulty if odds.kind != "storyteller" else 1
    goal = None if target is None else Condition(odds.comparison, target)
    lowest -= (lowest - (target or 0) - (odds.comparison == "<=")) % width
    sums = dict.fromkeys(range(lowest, highest + 1, width), 0.0)
    for total, chance in odds.totals.items():
        if lowest <= total <= highest:
            sums[total - (total - lowest) % width] += float(chance)
    bars = tuple(
        Bar(
            str(start) if width == 1 else f"{start}–{start + width - 1}",
            chance,
            goal is not None and goal.holds(start),
        )
        for start, chance in sums.items()
    )
    spelt = spelt_target(odds.comparison, odds.difficulty)
    mark = phrase("odds.mark", difficulty=spelt) if spelt else None
    return Chart(phrase(f"odds.chart.{odds.kind}"), bars, mark)


def attack_preview(
    by_actions: Mapping[int, Sequence[tuple[Fraction, Fraction]]], declared: int, note: Label
) -> Blocks:
    """By number of actions: for each attack that is left, the chance to hit and the mean damage."""
    hit, mean = by_actions[declared][0]
    rows = tuple(
        (
            str(actions),
            phrase(
                "list.terms", terms=tuple(map(percent, dict.fromkeys(hit for hit, _ in attacks)))
            ),
            decimal(sum(mean for _, mean in attacks)),
        )
        for actions, attacks in by_actions.items()
    )
    header = phrase("fight.actions"), phrase("fight.to_hit"), phrase("fight.expected_total")
    headline = phrase("fight.expected", chance=percent(hit), mean=decimal(mean))
    return Text(headline, Tone.STRONG), Grid(rows, header), Text(note, Tone.QUIET)
