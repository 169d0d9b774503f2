"""From a line that someone typed to the entry that records it, or a refusal."""

import re
from collections.abc import Callable
from functools import cache

import msgspec

from tirada.language import Refusal, fold, nearest, normalized
from tirada.table import deadlines, floor, gate, work
from tirada.table.command import Access, Command
from tirada.table.commands.talk import speak
from tirada.table.draft import Draft, Sources
from tirada.table.events import Entry
from tirada.table.game import Game
from tirada.table.layout import Blocks
from tirada.table.posts import Post
from tirada.table.records import TABLE, Campaign, Character, Member, Scene
from tirada.table.state import State
from tirada.table.view import View
from tirada.table.words import QUOTED, Words

LONGEST_MESSAGE = 20_000
MOST_PARTS = 50

_MOST_NESTED = 3  # each one reads the rest of its line again
_COMMAND = re.compile(r"\s*/(?!/)([^\W\d_]*)\s*(.*)", re.DOTALL)
_AS = re.compile(rf"\A\s*/(?:como|as)\s(?:{QUOTED}|[^:\n])*+:", re.IGNORECASE)
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_POST = re.compile(r"\s*/\w+\s+#([A-Za-z0-9_-]{1,64})")


class Line(msgspec.Struct, frozen=True):
    """What a member typed. With no scene it goes to the one where the story is."""

    member: str
    text: str
    scene: str | None = None
    character: str | None = None
    about: Post | None = None  # the post that `post_named_in` names, which the state does not hold


class Decision(msgspec.Struct, frozen=True):
    entry: Entry | None
    reply: Blocks = ()  # for the sender alone, and no part of the entry
    go_to: str | None = None  # the scene that the sender should see next


def decide(state: State, line: Line, sources: Sources) -> Decision:
    draft = _begin(state, line, sources)
    draft.dice = work.LimitedDice(draft.dice)
    read(draft, line.text)
    work.limit_rolls(draft.events)
    if draft.replying_to:
        raise Refusal("reply.needs_words")
    floor.note_answers(draft)
    deadlines.keep_time(draft)
    return Decision(draft.entry(), tuple(draft.reply), draft.go_to)


def is_heavy(state: State, text: str) -> bool:
    """Whether the line is a query that may take long, and so is for `answer`."""
    command = _leading(state, text)
    return command is not None and command.heavy


def answer(
    state: State, line: Line, sources: Sources, report_progress: Callable[[int, int], None]
) -> Blocks:
    draft = _begin(state, line, sources)
    draft.report_progress = report_progress
    read(draft, line.text)
    return tuple(draft.reply)


def post_named_in(text: str) -> str | None:
    match = _POST.match(text)
    return match[1] if match else None


def view_of(state: State, member: Member, scene: str | None = None) -> View:
    """The table from that scene, or from the one where the story is."""
    return View(state, member, _scene(state, member, scene))


@cache
def commands_of(game: Game) -> dict[str, Command]:
    return {fold(name): each for each in game.commands for name in each.spanish + each.english}


def _leading(state: State, text: str) -> Command | None:
    """The command that a message starts with, as whichever character."""
    if "/" not in text or len(text) > LONGEST_MESSAGE:
        return None
    match = _COMMAND.match(_AS.sub("", normalized("NFC", text)))
    return commands_of(state.game).get(fold(match[1])) if match else None


def _scene(state: State, member: Member, id: str | None) -> Scene:
    scene = state.get(Scene, id or state.all(Campaign)[TABLE].scene)
    if scene is None or not gate.sees_scene(state, member, scene):
        raise Refusal("scene.unknown")
    return scene


def _begin(state: State, line: Line, sources: Sources) -> Draft:
    member = state.get(Member, line.member)
    if member is None:
        raise Refusal("access.not_a_member")
    draft = Draft(state, member, _scene(state, member, line.scene), sources)
    if line.about and gate.post_for(state, member, line.about):
        draft.about = line.about
    if line.character:
        draft.chosen = state.get(Character, line.character)
        if draft.chosen is None or not draft.controls(draft.chosen):
            raise Refusal("character.not_yours")
    return draft


def read(draft: Draft, text: str) -> None:
    """Take a message's parts in order: prose, commands and a GM's lines of dashes."""
    text = within_limit(normalized("NFC", within_limit(text)))  # some letters grow
    if found := _UNSTORABLE.search(text):
        raise Refusal("message.bad_letter", code=f"U+{ord(found[0]):04X}")
    typed = text.strip().splitlines()
    lines = typed[::-1]
    if not lines:
        raise Refusal("message.empty")
    nested = 0
    for _ in range(MOST_PARTS):
        line = lines.pop()
        number = len(typed) - len(lines)
        try:
            _read_part(draft, text, line, lines)
        except Refusal as refusal:
            # A suggestion is the whole message, so it keeps its whisper and its character.
            start = len("\n".join(typed[:number]).rstrip()) - len(line.rstrip())
            raise refusal.within(line.rstrip()).within("\n".join(typed), start) from None
        nested = 0 if draft.then is None else nested + 1
        if nested > _MOST_NESTED:
            raise Refusal("message.too_nested", limit=_MOST_NESTED)
        if draft.then is not None:
            if not draft.then and not lines:
                raise Refusal("message.empty")
            lines.append(draft.then)
            draft.then = None
        while lines and not lines[-1].strip():
            lines.pop()
        if not lines:
            return
        if draft.go_to not in (None, draft.scene.id):
            # The rest would stay behind, in front of those whom it was not meant for.
            raise Refusal("message.after_leaving")
    raise Refusal("message.too_many_parts", limit=MOST_PARTS)


def _read_part(draft: Draft, message: str, line: str, lines: list[str]) -> None:
    if _is_rule_line(draft, line):
        floor.require(draft, Access.FREE)
        draft.chosen = draft.walk_on = None
        floor.draw_rule_line(draft, line)
    elif match := _COMMAND.match(line):
        command = _command(draft, match[1])
        if command.alone and (lines or _leading(draft.state, message) is not command):
            raise Refusal("message.alone", name=match[1])
        try:
            _run(draft, command, _argument(draft, command, match[2], lines))
        except Refusal as refusal:
            raise refusal.within(line.rstrip(), match.start(2)) from None
    else:
        speak(draft, _with_prose(draft, _unescaped(line), lines))


def within_limit(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise Refusal("message.too_long", length=len(text), limit=LONGEST_MESSAGE)
    return text


def _is_rule_line(draft: Draft, line: str) -> bool:
    return draft.member.is_gm and draft.audience is None and floor.is_rule_line(draft, line)


def _unescaped(line: str) -> str:
    return line.replace("/", "", 1) if line.lstrip().startswith("//") else line


def _argument(draft: Draft, command: Command, first: str, lines: list[str]) -> str:
    if command.verbatim:
        return "\n".join([first, *(lines.pop() for _ in range(len(lines)))])
    return _with_prose(draft, first, lines) if command.prose else first


def _with_prose(draft: Draft, first: str, lines: list[str]) -> str:
    if not lines:
        return first.strip()
    block = [first]
    while lines and not _COMMAND.match(lines[-1]) and not _is_rule_line(draft, lines[-1]):
        block.append(_unescaped(lines.pop()))
    return "\n".join(block).strip()


def _command(draft: Draft, name: str) -> Command:
    commands = commands_of(draft.game)
    if command := commands.get(fold(name)):
        return command
    usable = [each for each in draft.game.commands if each.is_for(draft.member)]
    near = nearest(name, (known for each in usable for known in each.spanish + each.english))
    if near:
        meant = tuple(f"/{each}" for each in near)
        raise Refusal("message.misspelt", name=name[:40], near=meant).offering(f"/{name}", *meant)
    raise Refusal("message.unknown", name=name[:40])


def _run(draft: Draft, command: Command, text: str) -> None:
    if draft.audience and not command.whispered:
        raise Refusal("whisper.not_here", name=command.spanish[0], english=command.english[0])
    if draft.scene.closed and command.access is Access.GM and command.undoable:
        raise Refusal("scene.is_closed")
    floor.require(draft, command.access)
    words = Words(text)
    command.run(draft, words)
    words.finish()
    draft.undoable |= command.undoable
