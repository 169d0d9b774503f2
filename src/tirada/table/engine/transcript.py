"""A table in memory, and transcripts played on it through the same engine as the server's."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from tirada.dice.result import Roll
from tirada.dice.source import Dice, GivenDice
from tirada.language import Refusal, nearest
from tirada.table.characters import membership
from tirada.table.drafting.draft import Sources
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch, timekeeping
from tirada.table.model.events import Entry, PostChange, changed_posts
from tirada.table.model.layout import Blocks
from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Role, Scene
from tirada.table.model.state import State, evolve
from tirada.table.secrecy import audiences, gate
from tirada.table.syntax.words import Vocabulary
from tirada.table.system.game import Game, game_of

_SPOKEN = re.compile(r"<([^<>]+)>\s?(.*)")
_ROLES = {"gm": Role.GM, "player": Role.PLAYER, "spectator": Role.SPECTATOR}


@dataclass(frozen=True, slots=True)
class Played:
    """What one line did."""

    member: Member
    text: str
    state: State  # afterwards
    refusal: Refusal | None = None
    changes: tuple[PostChange, ...] = ()
    reply: Blocks = ()

    def seen_by(self, reader: Member) -> list[PostChange]:
        seen = []
        for change in self.changes:
            post = gate.post_for(self.state, reader, change.post)
            before = change.before and gate.post_for(self.state, reader, change.before)
            if post and post != before:
                seen.append(PostChange(post, before, change.fresh))
        return seen

    def rolls(self, reader: Member) -> list[Roll]:
        """Those that the line made or changed, in the order drawn."""
        found: list[Roll] = []
        for change in self.seen_by(reader):
            earlier = list(change.before.card.rolls()) if change.before else []
            for roll in () if change.post.struck else change.post.card.rolls():
                if roll in earlier:
                    earlier.remove(roll)
                else:
                    found.append(roll)
        return found


class MemoryTable:
    def __init__(self, game: Game, dice: Dice) -> None:
        self.state = State(game)
        self.dice = dice
        self.now = 0
        self.log: list[Entry] = []
        self.posts: dict[str, Post] = {}
        self.whereabouts: dict[str, str] = {}  # the scene that each member went to
        self._ids = count(1)

    @property
    def sources(self) -> Sources:
        return Sources(self.dice, lambda: f"n{next(self._ids)}", self.now)

    def seat(self, name: str, role: Role) -> None:
        sources = self.sources
        if self.log:
            self.commit(membership.join(self.state, sources.new_id(), name, role, sources))
        else:
            self.commit(membership.open_table(self.state, name, sources.new_id(), name, sources))

    def member(self, name: str) -> Member:
        members = Vocabulary((each.name, each) for each in self.state.all(Member).values())
        member = members.get(name)
        if member is None:
            known = tuple(name for name, _ in members.names)
            raise Refusal("transcript.no_member", name=name, known=known)
        return member

    def view(self, member: Member) -> View:
        """From where that member is. Whoever was in a scene that ended follows the story."""
        scene = self.state.get(Scene, self.whereabouts.get(member.id, ""))
        while scene and scene.closed:
            scene = self.state.get(Scene, scene.successor or "")
        visible = scene and audiences.sees_scene(self.state, member, scene)
        return dispatch.view_of(self.state, member, scene.id if scene and visible else None)

    def play(self, member: Member, text: str) -> Played:
        about = self.posts.get(dispatch.post_named_in(text) or "")
        line = dispatch.Line(member.id, text, self.view(member).scene.id, about=about)
        faces = list(self.dice.left) if isinstance(self.dice, GivenDice) else None
        try:
            decision = dispatch.decide(self.state, line, self.sources)
        except Refusal as refusal:
            if faces is not None:
                self.dice = GivenDice(faces)
            return Played(member, text, self.state, refusal)
        changes = self.commit(decision.entry) if decision.entry else ()
        while prepared := timekeeping.play_prepared(self.state, self.sources):
            changes += self.commit(prepared)
        if decision.go_to:
            self.whereabouts[member.id] = decision.go_to
        return Played(member, text, self.state, None, changes, decision.reply)

    def commit(self, entry: Entry) -> tuple[PostChange, ...]:
        changes = changed_posts(entry, self.posts)
        self.state = evolve(self.state, entry)
        self.log.append(entry)
        for change in changes:
            if change.fresh:
                self.posts.pop(change.post.id, None)
            self.posts[change.post.id] = change.post
        return tuple(changes)

    def give_dice(self, faces: list[int]) -> None:
        """Queue faces for the next rolls. From now on, running out of them is a refusal."""
        left = self.dice.left if isinstance(self.dice, GivenDice) else ()
        self.dice = GivenDice([*left, *faces])


class Transcript:
    """Checked whole when it is made, so that a malformed one plays no line at all."""

    def __init__(self, text: str, games: Callable[[str], Game], dice: Dice) -> None:
        self._lines: list[tuple[int, str, str, str]] = []
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
            line = line.strip()
            if spoken := _SPOKEN.fullmatch(line):
                self._lines.append((number, "say", spoken[1], spoken[2]))
            elif line.startswith("@"):
                directive, *rest = line[1:].split(maxsplit=1) or [""]
                self._lines.append((number, "@" + directive.lower(), "".join(rest), ""))
            elif line and not line.startswith("#"):
                raise _at(number, Refusal("transcript.bad_line"))
        self.table = MemoryTable(self._game(games), dice)
        # A rehearsal without the play finds unknown speakers and bad directives.
        self.cast = MemoryTable(game_of(self.table.state), dice)
        for _ in self._run(self.cast):
            pass

    def play(self) -> Iterator[tuple[int, Played]]:
        """Each spoken line's number in the file, and what it did."""
        for number, name, text in self._run(self.table):
            try:
                member = self.table.member(name)
            except Refusal:
                gone = self.cast.member(name)
                yield number, Played(gone, text, self.table.state, Refusal("access.not_a_member"))
            else:
                yield number, self.table.play(member, text)

    def _game(self, games: Callable[[str], Game]) -> Game:
        named = [(number, name) for number, kind, name, _ in self._lines if kind == "@game"]
        if len(named) > 1:
            raise _at(named[1][0], Refusal("transcript.two_games"))
        number, name = named[0] if named else (0, "generic")
        try:
            return games(name)
        except Refusal as refusal:
            raise _at(number, refusal) from None

    def _run(self, table: MemoryTable) -> Iterator[tuple[int, str, str]]:
        gms = [line for line in self._lines if line[1] == "@gm"]
        if not gms:
            raise Refusal("transcript.no_gm")
        for number, kind, name, text in (gms[0], *(line for line in self._lines if line != gms[0])):
            try:
                if kind == "say" and table is not self.table:
                    table.member(name)
                elif kind == "@dice":
                    table.give_dice(read_faces(name))
                elif kind[1:] in _ROLES:
                    table.seat(name, _ROLES[kind[1:]])
                elif kind not in ("say", "@game"):
                    known = ("@game", "@gm", "@player", "@spectator", "@dice")
                    near = nearest(kind, known) or known
                    raise Refusal("transcript.bad_directive", name=kind[:40], near=near)
            except Refusal as refusal:
                raise _at(number, refusal) from None
            if kind == "say":
                yield number, name, text


def read_faces(text: str) -> list[int]:
    faces = text.replace(",", " ").replace("−", "-").split()
    for face in faces or [""]:
        if not re.fullmatch(r"[-+]?[0-9]{1,7}", face):
            raise Refusal("transcript.bad_face", face=face[:20])
    return [int(face) for face in faces]


def _at(number: int, refusal: Refusal) -> Refusal:
    return Refusal("transcript.at", line=number, reason=refusal.phrase)
