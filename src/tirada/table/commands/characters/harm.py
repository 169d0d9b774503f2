"""Damage and healing outside an exchange, and points that are spent or gained."""

from functools import partial

from tirada.language import Refusal, phrase
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.characters.players import players_here, take_everyone
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import read_reason
from tirada.table.drafting.command import Access, Command, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects.reading import MOST_DAMAGE, read_amount, read_harm
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words
from tirada.table.system.game import effect_rules_of, sheets_of
from tirada.table.turns import turn_order

_MOST_POINTS = 999


@command("damage", "daño", "damage", Access.GM)
def damage(draft: Draft, words: Words) -> None:
    """Dice are rolled once for all, and each soaks on their own."""
    targets = players_here(draft) if take_everyone(draft, words) else draft.several(words)
    words.take(":")
    amount, dice = read_amount(words, MOST_DAMAGE)
    kind, soakable = read_harm(draft, words)
    reason = "" if words.done else read_reason(words)
    if not words.done:
        raise words.unknown(effect_rules_of(draft).harm_names(), "harm")
    audience = GM_ONLY if all(map(draft.is_hidden, targets)) else None
    title = phrase("sheet.damage")
    title = phrase("attempt.labelled", roll=title, label=reason) if reason else title
    if dice:
        roll = effect_rules_of(draft).roll_damage(draft, dice)
        draft.post(RollCard(Side(None, roll, title)), audience=audience)
        amount = max(0, roll.total)
    elif reason:
        draft.post(Notice(title), audience=audience)
    for character in targets:
        effect_rules_of(draft).harm(draft, character, amount, kind, soakable)
    turn_order.pass_if_spent(draft)


@command("soak", "absorber", "soak", Access.REACTION)
def soak(draft: Draft, words: Words) -> None:
    character = own_character(draft, words)
    amount = words.count(phrase("sheet.damage"), 1, MOST_DAMAGE)
    kind = "" if words.done else words.choose(effect_rules_of(draft).harm_names(), "harm")
    effect_rules_of(draft).harm(draft, character, amount, kind, soakable=True)
    turn_order.pass_if_spent(draft)


@command("heal", "curar", "heal", Access.GM)
def heal(draft: Draft, words: Words) -> None:
    targets = players_here(draft) if take_everyone(draft, words) else draft.several(words)
    if not targets:
        raise Refusal("ask.nobody")
    words.take(":")
    start = words.at
    for character in targets:
        words.at = start
        sheets_of(draft).heal(draft, character, words)
    turn_order.pass_if_spent(draft)


def point_commands(game: str) -> tuple[Command, ...]:
    """Each game words its own, since their examples name its pools."""
    return (
        command(f"{game}.spend", "gastar", "spend", Access.FREE)(
            partial(_move_points, how="spent")
        ),
        command(f"{game}.gain", "ganar", "gain", Access.FREE)(partial(_move_points, how="gained")),
    )


def _move_points(draft: Draft, words: Words, how: str) -> None:
    """`[NAME:] POOL [N] [(reason)]`, or with the number first."""
    character, rules = own_character(draft, words), effect_rules_of(draft)
    points = _points(words)
    words.take("de|punto de|puntos de")
    pool = words.choose(rules.pool_names(draft), "pool")
    points, reason = points or _points(words) or 1, read_reason(words)
    before = rules.points(draft, character, pool)
    if how == "spent":
        rules.spend(draft, character, pool, points, reason)
    else:
        rules.gain(draft, character, pool, points)
    tell_points(draft, character, pool, before, reason)
    turn_order.pass_if_spent(draft)


def _points(words: Words) -> int:
    is_given = words.peek().isdigit() or words.is_at_change
    return words.count(phrase("points.name"), 1, _MOST_POINTS) if is_given else 0


def tell_points(draft: Draft, character: Character, pool: str, before: int, reason: str) -> None:
    rules = effect_rules_of(draft)
    after = rules.points(draft, character, pool)
    moved = phrase("points.moved", pool=rules.pools[pool], before=before, after=after)
    text = phrase("attempt.labelled", roll=moved, label=reason) if reason else moved
    key = "spent" if after < before else "gained" if after > before else "full"
    draft.disclose(character, f"points.{key}", points=abs(after - before), moved=text)


COMMANDS = (damage, soak, heal)
