"""Temporary renown, making it permanent, and what each rank takes."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.sheet import Sheet, sheet_of
from tirada.games.werewolf.rules.traits import HIGHEST_POOL, MOST_TEMPORARY, NAMES, RENOWN
from tirada.language import Label, Refusal, phrase
from tirada.table.characters.players import players_or_named
from tirada.table.commands.characters.sheets import read_reason
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import AND, Words

_RANKS = {2: "fostern", 3: "adren", 4: "athro", 5: "elder"}


@command("ww.renown", "renombre", "renown", Access.GM)
def renown(draft: Draft, words: Words) -> None:
    """`NAMES: Gloria +2, Honor -1 [(reason)]`, or `NAMES: Gloria permanente`."""
    characters, changes = players_or_named(draft, words), list[tuple[str, int | None]]()
    while not changes or not (words.done or words.peek() in ("(", "#")):
        points = (
            words.modifier(phrase("points.name"), MOST_TEMPORARY) if words.is_at_change else None
        )
        words.take("de")
        kind = words.choose(NAMES.vocabulary(draft, RENOWN, added=False), "trait")
        name = NAMES.label(draft, kind)
        if points is not None:
            changes.append((kind, points))
        elif words.take("permanente|permanent"):
            changes.append((kind, None))
        elif words.peek().isdigit():  # it could be what to add, or the new value
            raise Refusal("ww.renown.needs_sign", name=name, points=words.integer() or 0)
        else:
            changes.append((kind, words.modifier(name, MOST_TEMPORARY)))
        words.take(AND)
    reason = read_reason(words)
    for character in characters:
        for kind, points in changes:
            if points is None:
                _make_permanent(draft, character, kind)
            else:
                _award(draft, character, kind, points, reason)


def _award(draft: Draft, character: Character, kind: str, points: int, reason: str) -> None:
    sheet = sheet_of(draft, character)
    before = sheet.temporary.get(kind, 0)
    after = max(0, min(before + points, MOST_TEMPORARY))
    draft.put(replace(sheet, temporary={**sheet.temporary, kind: after}))
    name = phrase(f"ww.trait.temporary_{kind}")
    moved = phrase("points.moved", pool=name, before=before, after=after)
    text = phrase("attempt.labelled", roll=moved, label=reason) if reason else moved
    draft.disclose(character, "ww.renown.moved", moved=text)


def _make_permanent(draft: Draft, character: Character, kind: str) -> None:
    sheet, price = sheet_of(draft, character), draft.number("limits", "temporary_renown")
    name, value = NAMES.label(draft, kind), sheet.base(kind) + 1
    if (has := sheet.temporary.get(kind, 0)) < price:
        raise Refusal("ww.renown.too_few", name=character.name, kind=name, has=has, price=price)
    if value > HIGHEST_POOL:
        raise Refusal("ww.renown.at_most", name=character.name, kind=name)
    traits, temporary = {**sheet.traits, kind: value}, {**sheet.temporary, kind: has - price}
    sheet = draft.put(replace(sheet, traits=traits, temporary=temporary))
    draft.disclose(character, "ww.renown.made_permanent", kind=name, value=value)
    if lacking(draft, sheet) == {}:
        draft.disclose(character, "ww.renown.may_rise", rank=sheet.base("rank") + 1)


def ripe(view: View, sheet: Sheet) -> list[str]:
    """The kinds of which it has enough for a permanent point."""
    price = view.number("limits", "temporary_renown")
    return [
        it for it in RENOWN if sheet.temporary.get(it, 0) >= price and sheet.base(it) < HIGHEST_POOL
    ]


def lacking(view: View, sheet: Sheet) -> dict[str, int] | None:
    """The permanent renown that the next rank still takes. None where no table says."""
    rank, auspice = sheet.base("rank") + 1, sheet.auspice
    if auspice is None or rank > max(_RANKS):
        return None
    if rank == 1:
        needed = {kind: view.number(f"starting_{kind}", auspice) for kind in RENOWN}
        if (budget := view.number("budgets", "renown")) > sum(needed.values()):
            needed["any"] = budget
    else:
        rows = view.numbers(f"ranks_{auspice}").items()
        needed = {row.split("_")[0]: it for row, it in rows if row.endswith(_RANKS[rank])}
    has = {kind: sheet.base(kind) for kind in RENOWN}
    has["any"] = sum(has.values())
    return {kind: points - has[kind] for kind, points in needed.items() if points > has[kind]}


def prospect(view: View, sheet: Sheet) -> Label | None:
    missing, rank = lacking(view, sheet), sheet.base("rank") + 1
    if not missing:
        return None if missing is None else phrase("ww.renown.suffices", rank=rank)
    terms = tuple(
        phrase(
            "sheet.value",
            name=phrase("ww.renown.any" if kind == "any" else f"ww.trait.{kind}"),
            value=points,
        )
        for kind, points in missing.items()
    )
    return phrase("ww.renown.lacks", rank=rank, terms=terms)
