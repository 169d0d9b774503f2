"""Changing a roll after it was made: Drama dice, and the GM striking an allowance."""

from msgspec.structs import replace

from tirada.dice.limits import check_dice
from tirada.dice.result import Outcome, Roll
from tirada.games.cthulhutech.play import advice, exchanges, framewerk
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.games.cthulhutech.rules import blows, checks, harm, ledger
from tirada.games.cthulhutech.rules.bodies import Person
from tirada.games.cthulhutech.rules.checks import Check
from tirada.games.cthulhutech.rules.ledger import Hindrance, Ledger
from tirada.games.cthulhutech.rules.reading import SIDES
from tirada.language import Label, Refusal, phrase
from tirada.table.cards.fight import fight_of
from tirada.table.cards.roll_card import LastRoll, RollCard, Side
from tirada.table.characters.players import players_or_named
from tirada.table.commands.fights.combat import awaiting
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.posts import Audience, Notice
from tirada.table.model.records import Character
from tirada.table.rolls import last_rolls, rolling
from tirada.table.syntax.words import Words, keywords
from tirada.table.system.game import combat_of, sheets_of
from tirada.table.turns import floor, turn_order

_USES = keywords("para|for", "contra|against", "comprar|buy", "dar|give")
_MOST = 99


@command("ct.drama", "drama", "drama", Access.FREE)
def drama(draft: Draft, words: Words) -> None:
    use = None if words.done else words.choose(_USES, "option")
    if use == "comprar":
        points = 1 if words.done else words.number(phrase("ct.trait.drama"), 1, _MOST)
        ledger.buy_back(draft, draft.actor, points)
    elif use == "dar":
        floor.require(draft, Access.GM)
        _award(draft, words)
    else:
        floor.require(draft, Access.REACTION)
        spender = draft.actor
        other = combat_of(draft).fighter(draft, draft.named(words)) if use else spender
        words.finish()
        if sheets_of(draft).is_dead(draft, spender):
            raise Refusal("character.dead", name=spender.name)
        ledger.require_points(draft, spender, 1)
        (_hinder if use == "contra" else _add_die)(draft, spender, other)


def _award(draft: Draft, words: Words) -> None:
    characters = players_or_named(draft, words)
    points = words.number(phrase("ct.trait.drama"), 1, _MOST)
    for character in characters:
        ledger.require_points(draft, character, 0)
        draft.confide(
            character, "ct.drama.awarded", points=ledger.grant(draft, character.id, points)
        )


def _are_foes(view: View, first: Character, second: Character) -> bool | None:
    """Only a fight says so. Elsewhere it is the players' call."""
    fight = fight_of(view, first)
    if fight is None or second.id not in fight.sides:
        return None
    return fight.sides[first.id] != fight.sides[second.id]


def _add_die(draft: Draft, spender: Character, roller: Character) -> None:
    if _are_foes(draft, spender, roller):
        raise Refusal("ct.drama.not_ally", name=roller.name)
    blow = draft.here(Blow)
    if blow and (index := blow.step_of(roller)) is not None:
        steps = list(blow.card.steps)
        roll = _with_one_more(draft, steps[index].roll)
        steps[index] = replace(
            steps[index], roll=exchanges.as_defence(draft, roll) if index else roll
        )
        _record(draft, spender, roller, steps[index].title, None, blow.post.audience)
        exchanges.weigh(draft, exchanges.with_steps(draft, blow, steps))
        turn_order.pass_if_spent(draft)
        return
    last = _open(draft, roller)
    if not advice.has_dice(last):
        raise Refusal("ct.drama.automatic")
    side = replace(last.side, roll=_with_one_more(draft, last.side.roll))
    draft.keep_to(last_rolls.as_now(draft, last).audience)
    _record(
        draft, spender, roller, side.title, side.roll.label, last_rolls.as_now(draft, last).audience
    )
    _amend(draft, last, side)


def _amend(draft: Draft, last: LastRoll, side: Side, card: RollCard | None = None) -> None:
    rolling.amend(draft, last, side, card)
    roller = draft.need(Character, last.id)
    framewerk.follow(draft, roller, last.attempt, side.roll, last.side.roll)


def _open(view: View, roller: Character) -> LastRoll:
    last = last_rolls.open_roll(view, roller)
    if last is None:
        raise Refusal("ct.drama.no_open_roll", name=roller.name)
    if last.post.scene != view.scene.id:
        raise Refusal("ct.drama.elsewhere", name=roller.name)
    return last


def _with_one_more(draft: Draft, roll: Roll) -> Roll:
    check_dice(len(roll.hand) + 1)
    return checks.score(draft, Check.of(roll), [*roll.faces, *draft.dice.draw(1, SIDES)])


def _record(
    draft: Draft,
    spender: Character,
    roller: Character,
    title: Label,
    label: str | None,
    audience: Audience | None,
) -> None:
    """The notice goes only to those who know of the roll.

    The ledger is for the spender's player, who may know less than a GM who types for them.
    """
    on = ledger.on_roll(title, label)
    if rolling.is_behind_their_back(draft, spender):
        on = ledger.on_roll("", None)
    elif spender != roller:
        if spender.owner and audience and spender.owner not in audience.members:
            on = ledger.on_roll("", None)
        elif spender.owner and (draft.is_guarded(roller) or draft.is_hidden(roller)):
            on = ledger.on_roll("", label)
        on = phrase("ct.spend.ally", name=_known_as(draft, spender, roller), roll=on)
    ledger.spend(draft, spender, on)
    key = "ct.drama.added" if spender == roller else "ct.drama.lent"
    if audience is None or draft.is_hidden(spender) or draft.is_hidden(roller):
        draft.tell(key, name=spender, roller=roller)
    else:
        notice = Notice(phrase(key, name=spender.name, roller=roller.name))
        draft.post(notice, audience=Audience(audience.members))


def _known_as(view: View, spender: Character, other: Character) -> Label:
    unknown = view.is_hidden(other) or (other.home and rolling.is_behind_their_back(view, spender))
    return phrase("post.someone") if spender.owner and unknown else other.name


def _hinder(draft: Draft, spender: Character, enemy: Character) -> None:
    if enemy == spender or enemy.vehicle or _are_foes(draft, spender, enemy) is False:
        raise Refusal("ct.drama.not_enemy", name=enemy.name)
    if sheets_of(draft).is_dead(draft, enemy):
        raise Refusal("character.dead", name=enemy.name)
    waiting = (draft.get(Hindrance, enemy.id) or Hindrance(enemy.id, ())).spends
    blow = draft.here(Blow)
    if blow and blow.reason == "defence" and blow.attacker == enemy.id and draft.knows(enemy):
        dice = blows.attack_check(draft, enemy, None, blow.aim).dice
        if len(waiting) >= dice - 1:
            raise Refusal("ct.drama.last_die", name=enemy.name)
    on = phrase("ct.spend.enemy", name=_known_as(draft, spender, enemy))
    (spent,) = ledger.spend(draft, spender, on)
    draft.put(Hindrance(enemy.id, (*waiting, (spender.id, spent.id))))
    draft.tell("ct.drama.hindered", name=spender, enemy=enemy)


@command("ct.accept", "aceptar", "accept", Access.REACTION)
def accept(draft: Draft, words: Words) -> None:
    awaiting(draft, "drama")
    turn_order.settle(draft)


@command("ct.dramatic", "dramático", "dramatic", Access.GM)
def mark_dramatic(draft: Draft, words: Words) -> None:
    """`NAME[: N | todos] [no]`. With no number, that character's last spend."""
    character = draft.named(words)
    words.take(":")
    spends = ledger.ledger_of(draft, character.id).spends
    if not spends:
        raise Refusal("ct.drama.no_spends", name=character.name)
    chosen = set(range(1, len(spends) + 1)) if words.take("todos|all") else set()
    while words.peek().isdigit():
        chosen.add(words.number(phrase("ct.drama.spend"), 1, len(spends)))
        words.take(",")
    dramatic = not words.take("no")
    marked = (
        replace(spend, dramatic=dramatic) if place in (chosen or {len(spends)}) else spend
        for place, spend in enumerate(spends, 1)
    )
    draft.put(replace(draft.need(Ledger, character.id), spends=tuple(marked)))


@command("ct.strike", "anular", "strike", Access.GM)
def strike(draft: Draft, words: Words) -> None:
    roller = draft.named(words)
    words.take(":")
    key = words.choose(keywords("time|tiempo", "limit|límite"), "option")
    last = _open(draft, roller)
    if last.as_rival or key not in last.attempt.options:
        raise Refusal("ct.strike.absent", name=roller.name)
    options = {each: value for each, value in last.attempt.options.items() if each != key}
    last = draft.put(replace(last, attempt=replace(last.attempt, options=options)))
    roll, card = last.side.roll, last.card
    check = Check.of(roll).without(checks.TIME if key == "time" else checks.LIMIT)
    roll = checks.scored(draft, check, roll.hand, roll.parts[0], roll.outcome is Outcome.FUMBLE)
    tags = (*framewerk.tags(options, check), phrase(f"ct.strike.{key}_struck"))
    if key == "limit" and card.price:
        harm.mend(draft, draft.need(Person, roller.id), card.price.total)
        card = replace(card, price=None)
    _amend(draft, last, replace(last.side, roll=roll, tags=tags), card)


COMMANDS = (drama, accept, mark_dramatic, strike)
