"""From a line that someone typed to the entry that records it, or a refusal."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import count

import msgspec
from msgspec.structs import replace

from tirada.dice.limits import MAX_DICE
from tirada.language import Refusal, fold, nearest, normalized
from tirada.table.drafting.command import Access, Command
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.effects import conditions
from tirada.table.engine import trial, work
from tirada.table.engine.speech import speak
from tirada.table.model.events import Entry
from tirada.table.model.layout import Blocks
from tirada.table.model.old_logs import require_past_untouched
from tirada.table.model.posts import Post
from tirada.table.model.records import TABLE, Campaign, Character, Member, Scene
from tirada.table.model.state import State
from tirada.table.secrecy import audiences, gate
from tirada.table.syntax.words import QUOTED, Words
from tirada.table.system.game import Game, game_of
from tirada.table.system.sheet_io import CLAIMED_WITH
from tirada.table.turns import deadlines, floor, turn_order

LONGEST_MESSAGE = 20_000
MOST_PARTS = 50
LONGEST_IMPORT = 600_000
MOST_IMPORTED_PARTS = 400

# A player is held to the usual limit by the dice that they can count. Hidden traits add the rest.
_MOST_DICE_WITH_SECRETS = 10 * MAX_DICE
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
    is_import: bool = False


class Decision(msgspec.Struct, frozen=True):
    entry: Entry | None
    reply: Blocks = ()  # for the sender alone, and no part of the entry
    go_to: str | None = None  # the scene that the sender should see next


def decide(state: State, line: Line, sources: Sources) -> Decision:
    member = _member(state, line)
    if member.is_gm or is_heavy(state, line.text):
        draft = _begin(Draft, gate.state_for(state, member), line, sources)
        _play(draft, line)
        return _decision(draft)
    dice, stopped = trial.RecordedDice(sources.dice), None
    draft = _begin(Draft, state, line, replace(sources, dice=dice))
    try:
        _play(draft, line, most_dice=_MOST_DICE_WITH_SECRETS)
    except Refusal as refusal:
        stopped = refusal
    imagined = Sources(dice.again(), map(str, count()).__next__, sources.now)
    expected = _begin(trial.Trial, gate.state_for(state, member), line, imagined)
    _play(expected, line)
    if dice.refusal:
        raise dice.refusal
    draft.reply = expected.reply
    if stopped:
        # The parts before it stand, since taking their dice back would tell as much for free.
        played = draft.parts_read
        draft = _begin(Draft, state, line, replace(sources, dice=dice.again()))
        if played:
            _choose(draft, line)
            read(draft, line.text, stop_after=played)
        trial.refer_to_gm(draft, line.text, stopped)
    return _decision(draft)


def _play(draft: Draft, line: Line, most_dice: int = MAX_DICE) -> None:
    draft.dice = work.LimitedDice(draft.dice, most_dice)
    _choose(draft, line)
    read(draft, line.text)
    if draft.replying_to:
        raise Refusal("reply.needs_words")


def _decision(draft: Draft) -> Decision:
    floor.note_answers(draft)
    turn_order.announce_victory(draft)
    deadlines.keep_time(draft)
    if entry := draft.entry():
        require_past_untouched(draft.state, entry)
    return Decision(entry, tuple(draft.reply), draft.go_to)


def is_heavy(state: State, text: str) -> bool:
    """Whether the line is a query that may take long, and so is for `answer`."""
    command = _leading(state, text)
    return command is not None and command.heavy


def answer(
    state: State, line: Line, sources: Sources, report_progress: Callable[[int, int], None]
) -> Blocks:
    draft = _begin(Draft, gate.state_for(state, _member(state, line)), line, sources)
    draft.report_progress = report_progress
    _choose(draft, line)
    read(draft, line.text)
    return tuple(draft.reply)


def post_named_in(text: str) -> str | None:
    match = _POST.match(text)
    return match[1] if match else None


def view_of(state: State, member: Member, scene: str | None = None) -> View:
    """The table from that scene, or from the one where the story is."""
    return View(state, member, _scene(state, member, scene))


@lru_cache(maxsize=64)
def commands_of(game: Game) -> dict[str, Command]:
    return {fold(name): each for each in game.commands for name in each.spanish + each.english}


def _leading(state: State, text: str) -> Command | None:
    """The command that a message starts with, as whichever character."""
    if "/" not in text or len(text) > LONGEST_MESSAGE:
        return None
    match = _COMMAND.match(_AS.sub("", normalized("NFC", text)))
    return commands_of(game_of(state)).get(fold(match[1])) if match else None


def _scene(state: State, member: Member, id: str | None) -> Scene:
    scene = state.get(Scene, id or state.all(Campaign)[TABLE].scene)
    if scene is None or not audiences.sees_scene(state, member, scene):
        raise Refusal("scene.unknown")
    return scene


def _member(state: State, line: Line) -> Member:
    member = state.get(Member, line.member)
    if member is None:
        raise Refusal("access.not_a_member")
    return member


def _begin(kind: type[Draft], state: State, line: Line, sources: Sources) -> Draft:
    member = _member(state, line)
    draft = kind(state, member, _scene(state, member, line.scene), sources)
    draft.is_import = line.is_import
    if line.about and gate.post_for(state, member, line.about):
        draft.about = line.about
    return draft


def _choose(draft: Draft, line: Line) -> None:
    if line.character:
        chosen = draft.get(Character, line.character)
        if chosen is None or not draft.controls(chosen):
            raise Refusal("character.not_yours")
        draft.chosen = chosen


def read(draft: Draft, text: str, stop_after: int | None = None) -> None:
    """Take a message's parts in order: prose, commands and a GM's lines of dashes."""
    longest = LONGEST_IMPORT if draft.is_import else LONGEST_MESSAGE
    most_parts = MOST_IMPORTED_PARTS if draft.is_import else MOST_PARTS
    text = within_limit(normalized("NFC", within_limit(text, longest)), longest)  # letters may grow
    if found := _UNSTORABLE.search(text):
        raise Refusal("message.bad_letter", code=f"U+{ord(found[0]):04X}")
    typed = text.strip().splitlines()
    lines = typed[::-1]
    if not lines:
        raise Refusal("message.empty")
    nested = measured = 0
    for _ in range(most_parts):
        line = lines.pop()
        number = max(1, len(typed) - len(lines))
        try:
            _read_part(draft, text, line, lines)
        except Refusal as refusal:
            # A suggestion is the whole message, so it keeps its whisper and its character.
            start = len("\n".join(typed[:number]).rstrip()) - len(line.rstrip())
            raise refusal.within(line.rstrip()).within("\n".join(typed), start) from None
        work.limit_rolls(draft.events)
        conditions.end_spent(draft)
        draft.end_part()
        draft.parts_read += 1
        nested = 0 if draft.then is None else nested + 1
        if nested > _MOST_NESTED:
            raise Refusal("message.too_nested", limit=_MOST_NESTED)
        if draft.then is not None:
            if not draft.then and not lines:
                raise Refusal("message.empty")
            lines += draft.then.splitlines()[::-1] or [""]
            draft.then = None
        while lines and not lines[-1].strip():
            lines.pop()
        if not lines or draft.parts_read == stop_after:
            return
        if draft.go_to not in (None, draft.scene.id):
            # The rest would stay behind, in front of those whom it was not meant for.
            raise Refusal("message.after_leaving")
        if len(draft.reply) > measured:
            work.limit_reply(draft.reply)
            measured = len(draft.reply)
    raise Refusal("message.too_many_parts", limit=most_parts)


def _read_part(draft: Draft, message: str, line: str, lines: list[str]) -> None:
    if draft.is_import:
        name, _, rest = within_limit(line).partition(" ")
        if name not in (f"/{each}" for each in CLAIMED_WITH) or not rest:
            raise Refusal("message.unknown", name=name[:40].lstrip("/"))
    if _is_rule_line(draft, line):
        floor.require(draft, Access.FREE)
        draft.chosen = draft.walk_on = None
        floor.draw_rule_line(draft, line)
    elif match := _COMMAND.match(line):
        command = _command(draft, match[1])
        has_company = bool(lines) and not command.verbatim  # or those lines are its text
        if command.alone and (has_company or _leading(draft.state, message) is not command):
            raise Refusal("message.alone", name=match[1])
        try:
            _run(draft, command, _argument(draft, command, match[2], lines))
        except Refusal as refusal:
            raise refusal.within(line.rstrip(), match.start(2)) from None
    else:
        speak(draft, _with_prose(draft, _unescaped(line), lines))


def within_limit(text: str, longest: int = LONGEST_MESSAGE) -> str:
    if len(text) > longest:
        raise Refusal("message.too_long", length=len(text), limit=longest)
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
    block = [first]
    while lines and not _COMMAND.match(lines[-1]) and not _is_rule_line(draft, lines[-1]):
        block.append(_unescaped(lines.pop()))
    return "\n".join(block).strip()


def _command(draft: Draft, name: str) -> Command:
    commands = commands_of(game_of(draft))
    if command := commands.get(fold(name)):
        return command
    usable = [each for each in game_of(draft).commands if each.is_for(draft.member)]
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
