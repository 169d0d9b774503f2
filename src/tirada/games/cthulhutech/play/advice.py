"""What more Drama dice would do for an open roll, exactly, and the buttons that add them."""

from fractions import Fraction
from functools import cache, lru_cache
from math import inf

from msgspec.structs import replace

from tirada.dice.result import Outcome, Roll
from tirada.games.cthulhutech.rules.bodies import Person
from tirada.games.cthulhutech.rules.checks import Check
from tirada.games.cthulhutech.rules.more_dice import ways_after
from tirada.games.cthulhutech.rules.reading import SIDES
from tirada.language import Label, phrase
from tirada.table.cards.roll_card import LastRoll
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Blocks, Button, Buttons, Grid, Group, Tone
from tirada.table.model.records import Character
from tirada.table.rolls import last_rolls
from tirada.table.rolls.odds_layout import percent
from tirada.table.secrecy import audiences
from tirada.table.syntax.words import quoted
from tirada.table.system.game import combat_of
from tirada.table.system.rolls import Result
from tirada.table.turns.sides import fight_waits

MOST_ADVISED = 3
_LONGEST_HAND = 60
_KEY = "advice"


def standing(result: Result) -> float:
    """A side that fumbles loses, and two that do tie."""
    return -inf if result[1] is Outcome.FUMBLE else result[0]


def advice(roll: Roll, target: float) -> Blocks:
    return _advice(roll.faces, _reading_needed(roll, target)) if _is_advised(roll) else ()


def could_be_saved(roll: Roll, target: float | None) -> bool:
    """By one more die. Drama is recommended only then."""
    if target is None or not _is_advised(roll):
        return False
    return ways_after(roll.faces, 1, _reading_needed(roll, target))[0] > 0


def _is_advised(roll: Roll) -> bool:
    return 0 < len(roll.hand) <= _LONGEST_HAND


def _reading_needed(roll: Roll, target: float) -> int:
    check = Check.of(roll)
    needed = int(max(target - check.bonus, 0))
    return 2 * needed - 1 if check.unskilled else needed


# Everyone who could give a die is shown the same.
@lru_cache(maxsize=16)
def _advice(faces: tuple[int, ...], reading: int) -> Blocks:
    rows: list[tuple[Label, ...]] = []
    for more in range(1, MOST_ADVISED + 1):
        good, fumbled = ways_after(faces, more, reading)
        rows.append((f"+{more}", _chance(good, more), _chance(fumbled, more)))
    header = phrase("roll.dice"), phrase("outcome.success"), phrase("outcome.fumble")
    note = phrase("ct.advice.note", chance=rows[0][1])
    return (
        Group(_KEY, phrase("ct.advice.title"), (Grid(tuple(rows), header),), note, folded=True),
    )


@cache
def _chance(ways: int, more: int) -> Label:
    return percent(Fraction(ways, SIDES**more))


def drama_buttons(view: View, roller: Character, recommended: bool) -> list[Button]:
    """One for each of this member's characters that has a point to give."""
    givers = view.own_characters() or ([roller] if view.member.is_gm and not roller.owner else [])
    buttons = []
    for giver in givers:
        person = view.get(Person, giver.id)
        if person and person.drama:
            key = "own" if giver == roller else "ally" if len(givers) == 1 else "from"
            label = phrase(
                f"ct.drama.button.{key}", name=roller.name, giver=giver.name, left=person.drama
            )
            line = acting(giver, f"/drama for {quoted(roller.name)}")
            tone = Tone.STRONG if recommended and giver == roller else Tone.PLAIN
            buttons.append(Button(label, line, tone))
    return buttons


def has_dice(last: LastRoll) -> bool:
    """An automatic success has none. A roll whose dice the reader cannot see is taken to."""
    roll = last.side.roll
    return bool(roll.hand) or (roll.veiled and "auto" not in last.attempt.options)


def offers(view: View, last: LastRoll) -> Blocks:
    roller = view.get(Character, last.id)
    if roller is None or not view.sees(roller) or last_rolls.open_roll(view, roller) is None:
        return ()
    roll, buttons = last.side.roll, []
    shown = audiences.shows_result(last_rolls.as_now(view, last).audience, view.member)
    target = _target(last, roll) if shown else None
    if has_dice(last) and (roller.owner or view.member.is_gm):
        buttons = drama_buttons(view, roller, could_be_saved(roll, target))
    blocks = advice(roll, target) if buttons and target is not None else ()
    if view.member.is_gm and last.attempt.options and not last.as_rival:
        buttons += [
            Button(phrase(f"ct.strike.{key}"), f"/strike {quoted(roller.name)}: {key}", Tone.QUIET)
            for key in ("time", "limit")
            if key in last.attempt.options
        ]
    return (Buttons(tuple(buttons)), *blocks) if buttons else ()


def unfolded(view: View, character: Character) -> Blocks:
    """The advice that the page shows now: on the exchange or, failing that, on their last roll."""
    shown = combat_of(view).prompt(view) if fight_waits(view) else ()
    if last := view.get(LastRoll, character.id):
        shown += offers(view, last)
    for block in shown:
        if isinstance(block, Group) and block.key == _KEY:
            return (replace(block, folded=False),)
    return ()


def _target(last: LastRoll, roll: Roll) -> float | None:
    """The total that the roll still falls short of, if it does."""
    card = last.card
    if card.rival is None:
        return None if roll.succeeded else roll.difficulty
    other = (card.side if last.as_rival else card.rival).roll
    theirs = standing((other.total, other.outcome))
    return None if standing((roll.total, roll.outcome)) > theirs else theirs + 1
