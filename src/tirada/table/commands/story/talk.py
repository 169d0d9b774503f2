"""Speech, actions, whispers and pictures, and changing what was posted."""

import re

from msgspec.structs import replace

from tirada.language import Refusal, nearest, phrase
from tirada.table.characters.recipients import read_recipients
from tirada.table.commands.arguments import ID_AND_TEXT, named_post, own_character
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.engine.inline_rolls import require_same_rolls
from tirada.table.engine.speech import publish, require_voice
from tirada.table.model.events import Removed, Revised
from tirada.table.model.posts import Audience, Picture, Prose, Voice, Who
from tirada.table.model.records import Portrait
from tirada.table.secrecy import audiences
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Words, is_quoted, quoted, spelling_of

MOST_EDITS = 50
MOST_TEXT_KEPT = 200_000  # each edit stores all of a post's versions again
LONGEST_CAPTION = 300


def _text(words: Words) -> str:
    if words.done:
        raise Refusal("message.empty")
    return words.rest()


@command("me", "me yo", "me em emote", Access.FREE, undoable=False, prose=True, whispered=True)
def act(draft: Draft, words: Words) -> None:
    require_voice(draft)
    publish(draft, Prose(Voice.ACTION, _text(words)), draft.character)


@command("ooc", "ooc", "ooc", Access.ANYONE, undoable=False, prose=True, whispered=True)
def off_topic(draft: Draft, words: Words) -> None:
    publish(draft, Prose(Voice.OFF_TOPIC, _text(words)))


@command("whisper", "susurro", "whisper w", Access.ANYONE, undoable=False)
def whisper(draft: Draft, words: Words) -> None:
    """The whole rest of the message is whispered, so no later line can slip into the open."""
    chosen = read_recipients(draft, words)
    readers = [] if draft.member.is_gm else [draft.member.id]
    for name, reader in chosen:
        if reader:
            if not audiences.sees_scene(draft.state, reader, draft.scene):
                raise Refusal("whisper.elsewhere", name=name)
            readers.append(reader.id)
    draft.audience = Audience(tuple(dict.fromkeys(readers)))
    draft.recipients = tuple(dict.fromkeys(name for name, _ in chosen))
    draft.then = words.rest()


@command("as", "como", "as", Access.ANYONE, undoable=False, whispered=True)
def act_as(draft: Draft, words: Words) -> None:
    start, character = words.at, None
    is_named = words.match(draft.names()) and words.peek() == ":"
    words.at = start
    if is_named or not draft.member.is_gm or ":" not in words.text:
        character = draft.named(words)
    draft.chosen, draft.walk_on = character, None if character else _walk_on(draft, words)
    words.expect(":")
    if character and not draft.controls(character):
        raise Refusal("character.not_yours")
    draft.then = words.rest()


def _walk_on(draft: Draft, words: Words) -> Who:
    """A slip in a character's name must not make someone new, least of all for a hidden one."""
    is_meant, name = is_quoted(words.peek()), read_name(words, ":")
    known = [each for each, _ in draft.names().names]
    begun = tuple(each for each in known if spelling_of(name)[:1] == spelling_of(each)[:1])
    if not is_meant and (near := nearest(name, known, cutoff=0.75) or begun[:3]):
        refusal = Refusal("character.or_walk_on", name=name, near=near)
        raise refusal.offering(name, *near, quoted(name))
    return Who("", name)


def _picture(words: Words) -> tuple[str, str]:
    match = re.fullmatch("img:" + ID_AND_TEXT, words.rest(), re.DOTALL)
    if match is None:
        raise Refusal("picture.missing")
    return match[1], match[2]


@command("picture", "imagen", "picture", Access.FREE, undoable=False, whispered=True)
def picture(draft: Draft, words: Words) -> None:
    require_voice(draft)
    id, caption = _picture(words)
    publish(draft, Picture(id, _caption(caption)), draft.character)


def _caption(text: str) -> str:
    if len(text) > LONGEST_CAPTION:
        raise Refusal("picture.long_caption", limit=LONGEST_CAPTION)
    return text


@command("portrait", "retrato", "portrait", Access.FREE, undoable=False)
def portrait(draft: Draft, words: Words) -> None:
    character = own_character(draft, words)
    if words.take_all("quitar|remove"):
        draft.drop(Portrait, character.id)
        return
    id, leftover = _picture(words)
    Words(leftover).finish()
    draft.put(Portrait(character.id, id))


@command("reply", "contestar citar", "reply quote", Access.ANYONE, undoable=False)
def reply(draft: Draft, words: Words) -> None:
    draft.replying_to, draft.then = named_post(draft, words)


@command("edit", "editar", "edit", Access.ANYONE, undoable=False, verbatim=True)
def edit(draft: Draft, words: Words) -> None:
    post, text = named_post(draft, words)
    card = post.card
    if not isinstance(card, Prose | Picture):
        raise Refusal("post.not_text")
    if post.author != draft.member.id:
        raise Refusal("post.not_yours")
    if isinstance(card, Prose) and not text:
        raise Refusal("message.empty")
    if isinstance(card, Prose) and card.voice is not Voice.OFF_TOPIC:
        require_same_rolls(card, text)
    if len(card.earlier) >= MOST_EDITS:
        raise Refusal("post.too_many_edits", limit=MOST_EDITS)
    if text != card.text:
        change = {"text": text} if isinstance(card, Prose) else {"caption": _caption(text)}
        edited = replace(card, **change, earlier=(*card.earlier, card.text), edited=True)
        if sum(map(len, (text, *edited.earlier))) > MOST_TEXT_KEPT:
            raise Refusal("post.too_much_edited", limit=MOST_TEXT_KEPT)
        draft.events.append(Revised(post.id, edited))


@command("remove", "borrar", "remove", Access.ANYONE, undoable=False)
def remove(draft: Draft, words: Words) -> None:
    post, leftover = named_post(draft, words)
    Words(leftover).finish()
    if not isinstance(post.card, Prose | Picture):
        raise Refusal("post.stays", undo=phrase("command.undo.usage"))
    is_own = post.author == draft.member.id
    if not (is_own or draft.member.is_gm):
        raise Refusal("post.not_yours_to_remove")
    draft.events.append(Removed(post.id, by_author=is_own))


COMMANDS = (act, off_topic, whisper, act_as, picture, portrait, reply, edit, remove)
