"""The bar above the composer, and the buttons on cards."""

from contextlib import suppress
from dataclasses import dataclass

from tirada.language import Phrase, Refusal, phrase
from tirada.table.cards.fight import Fight
from tirada.table.cards.roll_card import Ask, Asks, LastRoll
from tirada.table.drafting.command import Access
from tirada.table.drafting.view import View, acting
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Form, Group, Tone
from tirada.table.model.records import Character, Floor, Turns
from tirada.table.panels.characters import powers
from tirada.table.panels.fights import prepared
from tirada.table.rolls import odds
from tirada.table.rolls.last_rolls import second_try
from tirada.table.rolls.odds_layout import main_figure
from tirada.table.rolls.wording import summary
from tirada.table.system.game import combat_of, game_of, roll_rules_of
from tirada.table.turns import deadlines, floor, waiting
from tirada.table.turns.sides import standing_sides


@dataclass(frozen=True, slots=True)
class Status:
    holder: Phrase  # whose floor or turn it is
    waits: tuple[Phrase, ...]  # what else is being waited for
    mine: bool  # this member is the one awaited
    may_speak: bool
    round: int | None
    ends: int | None  # the deadline, in milliseconds since 1970
    prompt: Blocks  # buttons for what this member is expected to do
    may_prepare: bool


def status(view: View) -> Status:
    pending = [wait for wait in waiting.pending(view) if waiting.describe(view, wait)]
    further = (wait for wait in pending if wait.reason not in ("turn", "spotlight", "description"))
    silenced = _is_barred(view, Access.ACTION, speaking=True)
    turns = view.here(Turns)
    idle = phrase("scene.is_closed" if view.scene.closed else "floor.open")
    return Status(
        idle if view.scene.closed else floor.who_has_it(view) or idle,
        tuple(words for wait in further if (words := waiting.describe(view, wait))),
        any(waiting.is_owed_by(view, wait, view.member) for wait in pending),
        view.scene.off_topic or not silenced,
        turns.round if turns and view.here(Fight) else None,
        deadlines.ends_for(view),
        () if view.scene.closed else tuple(_prompt(view)),
        prepared.may_prepare(view),
    )


def _is_barred(view: View, access: Access, speaking: bool = False) -> bool:
    own: list[Character | None] = [*view.own_characters()] or [None]
    return all(floor.obstacle(view, each, access, speaking) for each in own)


def _prompt(view: View) -> list[Block]:
    blocks = list(combat_of(view).prompt(view)) if view.here(Fight) else []
    blocks += prepared.waiting_actions(view)
    blocks += powers.requests(view) if view.member.is_gm else ()
    buttons = [
        _ask_button(
            view, character, ask, phrase("ask.button", roll=summary(view, ask.attempt)), line
        )
        for character, ask, line in _asks(view)
        if view.is_played_by(character, view.member)
    ]
    turns = view.here(Turns)
    if turns and view.controls(view.need(Character, turns.current)):
        buttons.append(Button(phrase("turn.next" if view.member.is_gm else "turn.done"), "/next"))
    if view.member.is_gm and view.here(Fight) and len(standing_sides(view)) < 2:
        buttons.insert(0, Button(phrase("fight.end"), "/turns end", Tone.STRONG))
    if view.member.is_gm and view.here(Floor):
        buttons.append(Button(phrase("floor.free"), "---"))
    return [*blocks, Buttons(tuple(buttons))] if buttons else blocks


def _asks(view: View) -> list[tuple[Character, Ask, str]]:
    """The asked rolls that this member can make now, each with the line that makes it."""
    found = []
    for asks in view.all(Asks).values():
        character = view.get(Character, asks.id) if asks.pending else None
        if (
            character
            and view.controls(character)
            and not floor.obstacle(view, character, Access.REACTION)
        ):
            here = (ask for ask in asks.pending if ask.scene == view.scene.id)
            for place, ask in enumerate(here, 1):
                found.append((character, ask, acting(character, f"/answer {place}")))
    return found


def _roll_offer(view: View, last: LastRoll) -> Blocks:
    if last.closed or last.post.scene != view.scene.id or view.scene.closed:
        return ()
    if view.here(Floor) and _is_barred(view, Access.REACTION):
        return ()
    blocks = roll_rules_of(view).offers(view, last)
    if not last.fell_short:
        return blocks
    character = view.get(Character, last.id)
    if last.id == view.member.id or (character and view.controls(character)):
        with suppress(Refusal):
            label = phrase("retry.button", difficulty=second_try(view, last).difficulty or 0)
            line = acting(character, "/retry") if character else "/retry"
            blocks += (Buttons((Button(label, line),)),)
    return blocks


def offers(view: View) -> dict[str, Blocks]:
    """By post: what this member can do next about a card of this scene."""
    found: dict[str, Blocks] = {}
    if view.scene.closed:
        return found
    for character, ask, line in _asks(view):
        found[ask.post] = _ask_offer(view, character, ask, line)
    for last in view.all(LastRoll).values():
        if blocks := _roll_offer(view, last):
            found[last.post.id] = found.get(last.post.id, ()) + blocks
    return found


def _ask_button(view: View, character: Character, ask: Ask, label: Phrase, line: str) -> Button:
    if found := odds.at_a_glance(view, character, ask.attempt):
        label = phrase("ask.with_odds", button=label, odds=main_figure(found))
    return Button(label, line, Tone.STRONG)


def _ask_offer(view: View, character: Character, ask: Ask, line: str) -> Blocks:
    own = character.name == view.member.name
    label = phrase("roll.submit") if own else phrase("ask.roll", name=character.name)
    roll = _ask_button(view, character, ask, label, line)
    buttons = Buttons((roll, Button(phrase("ask.decline"), f"{line} no", Tone.QUIET)))
    if game_of(view).rolls is None or ask.attempt.is_plain:
        return (buttons,)
    fields = roll_rules_of(view).option_fields(view, character)
    preview = acting(character, f"/odds answer {line.rpartition(' ')[2]}")
    form = Form(line, fields, phrase("roll.submit"), preview)
    return buttons, Group(f"ask-{ask.post}", phrase("ask.options"), (form,), folded=True)
