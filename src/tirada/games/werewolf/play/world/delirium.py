"""How humans take the sight of a Crinos."""

from tirada.games.werewolf.rules.sheet import sheet_of
from tirada.games.werewolf.rules.traits import HIGHEST_POOL
from tirada.language import Label, Refusal, phrase
from tirada.table.characters.players import take_everyone
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.layout import Text
from tirada.table.model.records import Character
from tirada.table.model.values import Record
from tirada.table.syntax.words import Words

WILLPOWERS = range(1, HIGHEST_POOL + 1)
_LONGEST = 300


class Reaction(Record, frozen=True, tag="ww.delirium"):
    """By Willpower: the GM's own words for that row, which only the GM reads."""

    text: str


def reaction(view: View, willpower: int) -> Label:
    own = view.get(Reaction, str(willpower))
    return own.text if own else phrase(f"ww.reaction.{willpower}")


@command("ww.delirium", "delirio", "delirium", Access.GM)
def delirium(draft: Draft, words: Words) -> None:
    """`NAMES`, or `tabla N: TEXT` to rewrite a row."""
    if words.peek(1).isdigit() and words.take("tabla|table"):
        _rewrite(draft, words)
        return
    witnesses = _humans_here(draft) if take_everyone(draft, words) else draft.several(words)
    if not witnesses:
        raise Refusal("ask.nobody")
    for witness in witnesses:
        sheet = sheet_of(draft, witness)
        if sheet.breed or sheet.being != "normal":
            draft.disclose(witness, "ww.delirium.immune")
        else:
            row = max(WILLPOWERS[0], min(sheet.base("willpower"), WILLPOWERS[-1]))
            text = reaction(draft, row)
            draft.disclose(witness, "ww.delirium.reacts", willpower=row, reaction=text)


def _humans_here(view: View) -> list[Character]:
    cast = view.scene.cast
    present = (it for it in view.characters() if cast is None or it.id in cast or not it.owner)
    return [it for it in present if not view.is_hidden(it) and sheet_of(view, it).breed is None]


def _rewrite(draft: Draft, words: Words) -> None:
    row = words.count(phrase("ww.trait.willpower"), WILLPOWERS[0], WILLPOWERS[-1])
    words.take(":")
    if words.done or words.take_all("defecto|default"):
        draft.drop(Reaction, str(row))
    elif len(text := words.until()) > _LONGEST:
        raise Refusal("ww.delirium.too_long", limit=_LONGEST)
    else:
        draft.put(Reaction(str(row), text))
    draft.reply.append(Text(phrase("ww.delirium.row", willpower=row, text=reaction(draft, row))))
