"""The one gate for secrets. Whatever reaches a member has passed through here."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tirada.dice.result import Roll
from tirada.language import phrase
from tirada.table.model.pages import PageText
from tirada.table.model.posts import Notice, Picture, Post, Who
from tirada.table.model.records import Member, Role
from tirada.table.model.state import Memo, Records, State, tag_of
from tirada.table.model.values import AnyRecord
from tirada.table.secrecy.audiences import knows_of, scenes_for, shows_result
from tirada.table.secrecy.reader import NOBODY_KNOWN, Reader

_BLIND = Notice(phrase("post.blind"))
ANYONE = Member("", "", Role.SPECTATOR)

_SKILL, _PAGE = "skill", "page"
_GROUNDS = frozenset(("character", "scene", "unseen", "unveiled", "rule", "absence", "member"))
"""The tags that settle whom and what a reader knows of."""


class _Filtered(NamedTuple):
    member: Member
    truth: Records
    known: State
    sources: dict[str, set[str]]  # by tag: the tags that were read to filter it


def post_for(state: State, reader: Member, post: Post) -> Post | None:
    """The post as this reader may see it: the same object when nothing in it is secret."""
    if not knows_of(state, reader, post):
        return None
    if post.removed:
        return post  # only its mark is left
    card = post.card.shown_to(reader) if shows_result(post.audience, reader) else _BLIND
    speaker = post.speaker and post.speaker.shown_to(reader)
    if card is post.card and speaker is post.speaker:
        return post
    return replace(post, card=card, speaker=speaker)


def roll_for(reader: Member, roller: Who | None, roll: Roll) -> Roll:
    """Of a GM's character's roll, players get the total and the outcome."""
    if reader.is_gm or roller is None or not roller.guarded:
        return roll
    return Roll(
        roll.kind,
        (),
        roll.total,
        None if roll.rules and roll.comparison == "<=" else roll.difficulty,  # that is its trait
        roll.outcome,
        roll.label,
        degree=roll.degree,
        veiled=True,
        comparison=roll.comparison,
        band=roll.band,
    )


def picture_ids(post: Post) -> tuple[str, ...]:
    """The pictures that a post shows. Give it what `post_for` returned."""
    if isinstance(post.card, PageText):
        return post.card.pictures()
    portraits = (post.speaker.portrait,) if post.speaker and post.speaker.portrait else ()
    return (post.card.picture, *portraits) if isinstance(post.card, Picture) else portraits


def state_for(state: State, member: Member) -> State:
    """The table as this member knows it.

    A kind of record that has not changed for them is the same object as the last time.
    """
    if member.is_gm or state.known_to is not None:
        return state
    last: _Filtered | None = state.memo.get(member.id)
    if last is None or last.member != member:
        last = _Filtered(member, {}, State(state.game), {})
    elif last.truth is state.records:
        return last.known
    changed = {tag for tag, records in state.records.items() if records is not last.truth.get(tag)}
    changed |= last.truth.keys() - state.records.keys()
    reader = Reader(state, member, {scene.id for scene in scenes_for(state, member)})
    unknown, sources = _unknown(state), {}
    records: dict[str, Mapping[str, AnyRecord]] = {}
    for tag in {**state.records, **unknown}:
        valid = last if tag in last.sources and changed.isdisjoint(last.sources[tag]) else None
        sources[tag] = reader.consulted = set(valid.sources[tag] if valid else _GROUNDS)
        if valid and tag not in changed:
            records[tag] = valid.known.records[tag]
        else:
            records[tag] = _shown(reader, tag, valid) | unknown.get(tag, {})
    if _PAGE in sources:  # there may be thousands, and they depend on nothing but the member
        sources[_PAGE] = set()
    if sources.pop(_SKILL, None):  # they depend on every other record, so none is reused
        records[_SKILL] = {**records[_SKILL], **_skills_in_use(state, records)}
    for tag, earlier in last.known.records.items():
        now = records.get(tag, {})
        if now is not earlier and list(now.items()) == list(earlier.items()):
            records[tag] = earlier
    known = State(state.game, records, known_to=member.id, memo=last.known.memo)
    state.memo[member.id] = _Filtered(member, state.records, known, sources)
    return known


def borrowed_state(state: State, member: Member) -> State:
    """For a GM who looks at the table as that member: not what the member keeps to themselves."""
    known = state_for(state, member)
    trimmed = {
        tag: {id: each for id, each in records.items() if not each.keeper()}
        for tag, records in known.records.items()
        if any(each.keeper() for each in records.values())
    }
    return replace(known, records={**known.records, **trimmed}, memo=Memo()) if trimmed else known


def _shown(reader: Reader, tag: str, last: _Filtered | None) -> dict[str, AnyRecord]:
    """A record that is as it was in `last` is not filtered again."""
    truth, known = (last.truth.get(tag, {}), last.known.records[tag]) if last else ({}, {})

    def show(record: AnyRecord) -> AnyRecord | None:
        if record is truth.get(record.id):
            return known.get(record.id)
        return record.shown_to(reader) if reader.is_within(record.scope, record.id) else None

    return {id: shown for id, record in reader.versions(tag).items() if (shown := show(record))}


def _unknown(state: State) -> dict[str, dict[str, AnyRecord]]:
    records = NOBODY_KNOWN, state.game.blank_sheet(NOBODY_KNOWN)
    return {tag_of(type(each)): {each.id: each} for each in records if each}


def _skills_in_use(state: State, known: Records) -> dict[str, AnyRecord]:
    """A secret skill is known to whoever has it on a sheet, or is asked to roll it."""
    secret = {id: it for id, it in state.records[_SKILL].items() if id not in known[_SKILL]}
    kinds = [each for tag, each in known.items() if tag != _PAGE] if secret else []
    records = (record for each in kinds for record in each.values())
    return {key: secret[key] for each in records for key in each.traits_used() if key in secret}
