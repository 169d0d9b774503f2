"""The GM setting and ending conditions."""

from msgspec.structs import replace

from tirada.language import Label, Refusal
from tirada.table.cards.effects import MOST_EFFECTS
from tirada.table.cards.powers import Condition
from tirada.table.characters.players import addressees
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects import conditions
from tirada.table.effects.reading import is_at_bare_term, read_duration, read_effect, terms_of
from tirada.table.model.records import Character
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Vocabulary, Words, keywords
from tirada.table.turns import turn_order

_END = "end|fin|quitar|remove"
_TERMS = keywords(
    "effect|efecto",
    "lasts|dura|duración|duration",
    "hidden|oculto|oculta|secreto|secreta|en secreto",
    "end|fin",
)


@command("condition", "estado", "condition", Access.GM)
def condition(draft: Draft, words: Words) -> None:
    targets = addressees(draft, words)
    held = (it for each in targets for it in conditions.conditions_of(draft, each.id))
    known, start = Vocabulary((each.name, each.name) for each in held), words.at
    is_ending = not words.sees(known) and words.take(_END) and not words.done
    if not is_ending:
        words.at = start
    named = words.choose(known, "condition") if is_ending else words.match(known)
    words.take(",")
    if named and (is_ending or words.take_all(f"{_END}|no")):
        for each in targets:
            conditions.end_called(draft, each, named)
    else:
        words.at = start
        if words.tokens and keywords(_END).get(words.tokens[-1].folded):
            raise words.unknown(known, "condition")
        new = read_condition(draft, targets[0], words, known)
        for each in targets:
            conditions.begin(draft, each, new)
    turn_order.pass_if_spent(draft)


def read_condition(
    draft: Draft, target: Character | None, words: Words, known: Vocabulary[Label]
) -> Condition:
    new = Condition(read_name(words, ",", known=known, flags=_TERMS, is_term=is_at_bare_term))
    for term in terms_of(words, _TERMS, "option"):
        if term == "effect":
            effect = read_effect(draft, target, words)
            if effect is None:
                continue
            if effect.times or not effect.lasts:
                raise Refusal("condition.is_fixed")
            if len(new.effects) >= MOST_EFFECTS:
                raise Refusal("power.too_many_effects", limit=MOST_EFFECTS)
            new = replace(new, effects=(*new.effects, effect))
        elif term == "lasts":
            new = replace(new, left=read_duration(words))
        elif term == "hidden":
            new = replace(new, hidden=True)
        else:
            raise Refusal("attempt.not_here")
    return new


COMMANDS = (condition,)
