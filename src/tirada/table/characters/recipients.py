"""Who a whisper is for. Players choose their characters' names, so no name may divert one."""

from typing import NamedTuple

from tirada.language import Refusal
from tirada.table.drafting.view import View
from tirada.table.model.records import Member
from tirada.table.syntax.words import AND, Vocabulary, Words, keywords

_GM = "gm", "dj", "máster", "narrador", "narradora", "guía", "storyteller"
_LONGEST_NAME = 4  # in words, as a rule


class Recipient(NamedTuple):
    name: str  # as the other recipients read it
    reader: Member | None  # None for the GMs, who read every whisper


def read_recipients(view: View, words: Words) -> list[Recipient]:
    """Consume `A, @B y máster:`. With `@`, a name is a member's and never a character's."""
    members = Vocabulary(
        (each.name, Recipient(each.name, _reader(view, each.id)))
        for each in view.all(Member).values()
    )
    characters = Vocabulary(
        (
            each.name,
            Recipient(
                view.member.name if view.is_hidden(each) else each.name, _reader(view, each.owner)
            ),
        )
        for each in view.characters()
    )
    gm = Vocabulary((name, Recipient(name, None)) for name in _GM)
    anyone = Vocabulary(
        (name, name) for each in (gm, characters, members) for name, _ in each.names
    )

    def read_one() -> Recipient:
        if words.take("@"):
            return words.choose_in_list(members, "member")
        name = words.choose_in_list(anyone, "recipient")
        if found := gm.get(name):
            return found
        meant = [it for each in (characters, members) if (it := each.get(name))]
        if meant[0].reader != meant[-1].reader:
            raise Refusal("whisper.ambiguous", name=meant[-1].name)
        return meant[0]

    chosen = [read_one()]
    if not any(token.folded == ":" for token in words.tokens[words.at :]) or (
        words.peek() != ":" and not words.sees(keywords(AND)) and not words.sees(anyone)
    ):
        _require_one_name(words, anyone, chosen[0])
        return chosen
    while words.take(AND):
        chosen.append(read_one())
    words.expect(":")
    return chosen


def _require_one_name(words: Words, anyone: Vocabulary[str], first: Recipient) -> None:
    """With no colon, nothing says where the names end: in `Ana, Bruno miente`, Bruno is not one."""
    end, spelling = words.at, tuple(token.folded for token in words.tokens[: words.at])
    spelling = spelling[spelling[0] == "@" :]
    has_shorter = any(spelling[:length] in anyone.meanings for length in range(1, len(spelling)))
    goes_on = words.take(AND) and (words.sees(anyone) or words.peek() == "@")
    words.at = end
    # `Ana María: hola` is not for Ana. The GM reads every whisper anyway.
    is_cut_short = first.reader and ":" in (words.peek(ahead) for ahead in range(_LONGEST_NAME))
    if has_shorter or goes_on or is_cut_short:
        raise Refusal("whisper.needs_colon")
    words.take(",")


def _reader(view: View, member_id: str | None) -> Member | None:
    member = view.all(Member).get(member_id or "")
    return None if member is None or member.is_gm else member
