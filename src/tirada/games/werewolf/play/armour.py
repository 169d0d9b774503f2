"""A sheet's armour: reading a piece as it is typed, putting it on and taking it off."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.sheet import Armour, Harm, sheet_of
from tirada.language import Label, Refusal, phrase
from tirada.table.characters import gear
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import editable
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.syntax.words import Vocabulary, Words, keywords

_MOST_DICE = 30
TERMS = keywords(
    "soak|absorción|absorbe|protección|rating",
    "penalty|estorbo|penalización|penalizador",
    "worn|puesta|puesto",
    "not worn|guardada|guardado|sin poner",
    "bashing|contundente",
    "lethal|letal",
    "aggravated|agravado",
)


@command("ww.armour", "armadura", "armor armour", Access.FREE)
def armour(draft: Draft, words: Words) -> None:
    first = words.at
    if _wear(draft, words):
        return
    words.at = first
    owner = editable(draft, words)
    sheet = sheet_of(draft, owner)
    edited = gear.edit(
        draft, owner, sheet.armour, words, TERMS, lambda name: read(name, words), summary
    )
    draft.put(replace(sheet, armour=edited.items))


def _wear(draft: Draft, words: Words) -> bool:
    """`NAME, puesta | guardada` for a piece that it has, which a locked sheet allows too."""
    sheet = sheet_of(draft, owner := own_character(draft, words))
    piece = words.match(Vocabulary((each.name, each) for each in sheet.armour))
    words.take(",")
    term = words.match(TERMS)
    if piece is None or term not in ("worn", "not worn") or not words.done:
        return False
    pieces = (replace(it, worn=term == "worn") if it is piece else it for it in sheet.armour)
    draft.put(replace(sheet, armour=tuple(pieces)))
    draft.disclose(
        owner, f"ww.armour.{'put_on' if term == 'worn' else 'taken_off'}", item=piece.name
    )
    return True


def read(name: str, words: Words) -> Armour:
    piece, given = Armour(name, 0), set()
    for term in words.listing(TERMS, "option"):
        if term == "soak":
            piece = replace(piece, soak=words.number(phrase("ww.fight.soak"), 0, _MOST_DICE))
        elif term == "penalty":  # sheets write it with a minus sign, or without
            dice = words.modifier(phrase("ww.armour.penalty"), _MOST_DICE)
            piece = replace(piece, penalty=abs(dice))
        elif term in tuple(Harm):
            dice = words.count(Harm(term).label, 0, _MOST_DICE)
            piece = replace(piece, against={**piece.against, Harm(term): dice})
        else:
            piece, term = replace(piece, worn=term == "worn"), "worn"
        if term in given:
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        given.add(term)
    if "soak" not in given:
        raise Refusal("ww.armour.needs_soak")
    return piece


def summary(view: View, piece: Armour) -> Label:
    key = "ww.armour.summary_worn" if piece.worn else "ww.armour.summary_stowed"
    usual = phrase(key, soak=piece.soak, penalty=piece.penalty)
    return (
        phrase("list.terms", terms=(usual, *exceptions(piece.against))) if piece.against else usual
    )


def exceptions(against: dict[Harm, int]) -> list[Label]:
    """As they are read, and as they are typed."""
    return [phrase("sheet.value", name=harm.label, value=dice) for harm, dice in against.items()]
