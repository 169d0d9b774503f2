"""How a fight is likely to end: play it many times through the real rules, by a simple tactic."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from math import sqrt
from statistics import fmean, stdev

from tirada.language import Label, Refusal, phrase
from tirada.table.cards.fight import fight_here, fighters
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.model.layout import Block, Blocks, Grid, Group, Meter, Text, Tone
from tirada.table.model.records import Character
from tirada.table.model.state import State
from tirada.table.rolls.odds_layout import decimal, percent
from tirada.table.system.game import combat_of
from tirada.table.turns import turn_order
from tirada.table.turns.sides import fight_waits, standing_sides

USUAL_FIGHTS = 2_000
MOST_FIGHTS = 20_000
MOST_ROUNDS = 30
"""A fight still going after this many more turns counts as undecided."""

USUAL_WORK = 700_000
"""Where a forecast of no stated length stops, about halfway to the server's limit of time."""

_WORK_OF_A_MOVE = 8  # and one more for each fighter
_SAMPLE = 20  # fights, from which the work of the rest is foreseen
_Z = 1.96  # 95% confidence


def interval(count: int, fights: int) -> tuple[float, float]:
    """Wilson's, which stays honest for what never or always happened."""
    share, spread = count / fights, _Z**2 / fights
    half = _Z * sqrt(share * (1 - share) / fights + spread / (4 * fights))
    low, high = ((share + spread / 2 + sign * half) / (1 + spread) for sign in (-1, 1))
    return (low if count else 0.0), (high if count < fights else 1.0)


@dataclass
class Forecast:
    fights: int
    sides: dict[int, tuple[str, ...]]  # the names on each
    tactic: Label
    wins: Counter[int | None] = field(default_factory=Counter)  # None: nobody won
    deaths: Counter[str] = field(default_factory=Counter)  # by name
    falls: Counter[str] = field(default_factory=Counter)  # out of the fight, dead or not
    rounds: list[int] = field(default_factory=list)

    @property
    def length(self) -> tuple[float, float]:
        """The mean number of turns, and its margin of error."""
        spread = stdev(self.rounds) if self.fights > 1 else 0.0
        return fmean(self.rounds), _Z * spread / sqrt(self.fights)

    def layout(self) -> Blocks:
        blocks: list[Block] = [
            self._meter(phrase("forecast.win", names=names), self.wins[side])
            for side, names in self.sides.items()
        ]
        if self.wins[None]:
            blocks.append(self._meter(phrase("forecast.undecided"), self.wins[None]))
        mean, margin = self.length
        blocks.append(Text(phrase("forecast.length", mean=decimal(mean), margin=decimal(margin))))
        rows = tuple(
            (name, self._share(self.falls[name]), self._share(self.deaths[name]))
            for names in self.sides.values()
            for name in names
        )
        header = tuple(phrase(f"forecast.{key}") for key in ("who", "falls", "dies"))
        method = phrase("forecast.method", fights=self.fights, rounds=MOST_ROUNDS)
        blocks += [Grid(rows, header), Text(method, Tone.QUIET), Text(self.tactic, Tone.QUIET)]
        return (Group("forecast", phrase("forecast.title"), tuple(blocks)),)

    def _meter(self, label: Label, count: int) -> Meter:
        return Meter(label, count, self.fights, self._share(count))

    def _share(self, count: int) -> Label:
        low, high = (decimal(100 * each) for each in interval(count, self.fights))
        return phrase("forecast.share", chance=percent(count / self.fights), low=low, high=high)


def run(draft: Draft, fights: int | None) -> Forecast:
    """With no number, the usual one, or fewer where the fights are long."""
    sides: dict[int, tuple[str, ...]] = {}
    for character in fighters(draft):
        side = fight_here(draft).sides[character.id]
        sides[side] = (*sides.get(side, ()), character.name)
    if len(standing_sides(draft)) < 2:
        raise Refusal("forecast.over")
    forecast = Forecast(0, sides, combat_of(draft).tactic_described)
    start = Draft(_without_bystanders(draft), draft.member, draft.scene, draft.sources)
    moves, wanted, weight = 0, fights or USUAL_FIGHTS, _WORK_OF_A_MOVE + len(fighters(draft))
    while forecast.fights < wanted:
        moves += _play_out(start, forecast)
        if fights is None and forecast.fights == _SAMPLE:
            wanted = max(_SAMPLE, min(wanted, USUAL_WORK * _SAMPLE // (moves * weight)))
        draft.report_progress(forecast.fights, wanted)
    return forecast


def _without_bystanders(view: View) -> State:
    """Every line played would otherwise read all their names, and note who has seen what."""
    taking_part: set[str | None] = set(fight_here(view).sides)
    for key in product(view.state.records, fight_here(view).sides):
        if record := view.record_at(key):
            taking_part.update(record.companions())
    bystanders = view.all(Character).keys() - taking_part
    records = {
        tag: {id: record for id, record in each.items() if id not in bystanders}
        for tag, each in view.state.records.items()
    }
    return State(view.game, records, known_to=view.member.id)


def _play_out(start: Draft, forecast: Forecast) -> int:
    """Gives how many moves it took."""
    draft, moves = start.sequel(), 0
    first = last = turn_order.turns_here(draft).round
    while len(standing := standing_sides(draft)) > 1:
        order = turn_order.turns_here(draft)
        if order.round >= first + MOST_ROUNDS:
            break
        last, moves = order.round, moves + 1
        draft = _move(draft, draft.need(Character, order.current))
    forecast.fights += 1
    forecast.wins[standing.pop() if len(standing) == 1 else None] += 1
    forecast.rounds.append(last - first + 1)
    for character in fighters(draft):
        forecast.deaths[character.name] += combat_of(draft).is_lost(draft, character)
        forecast.falls[character.name] += not combat_of(draft).is_standing(draft, character)
    return moves


def _move(draft: Draft, character: Character) -> Draft:
    """The first of the character's lines that the rules allow or, failing all, the next turn."""
    if fight_waits(draft):
        turn_order.settle(draft)
        return draft
    for line in combat_of(draft).tactic(draft, character):
        attempt = draft.sequel()
        attempt.chosen = character
        try:
            dispatch.read(attempt, line)
        except Refusal:
            continue
        return attempt
    turn_order.move_on(draft)
    return draft
