"""The colours of names. They are the same for every reader, and no two members share one."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tirada.table.model.posts import Post
from tirada.table.model.records import Member, Role

_HUES = 8


@dataclass(frozen=True, slots=True)
class Palette:
    """Gives CSS classes. A player's characters take their colour, and the GM's take their own."""

    members: Mapping[str, tuple[Member, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, members: Iterable[Member]) -> "Palette":
        """Each has their name's colour or the next that is free, for as long as any is."""
        given: dict[str, tuple[Member, int]] = {}
        taken: set[int] = set()
        for member in sorted(members, key=lambda each: each.role is Role.SPECTATOR):
            hue = _hue(member.name)
            while hue in taken and len(taken) < _HUES:
                hue = (hue + 1) % _HUES
            taken.add(hue)
            given[member.id] = member, hue
        return cls(given)

    def of_name(self, name: str, player: str | None = None) -> str:
        """A member's, or a character's. `player` is the name of whoever plays it."""
        hues = (hue for member, hue in self.members.values() if member.name == player)
        return f"hue-{next(hues, _hue(name))}"

    def of_post(self, post: Post, name: str) -> str:
        author, hue = self.members.get(post.author or "", (None, 0))
        is_own = author is not None and not (author.is_gm and post.speaker)
        return f"hue-{hue if is_own else _hue(name)}"


def _hue(name: str) -> int:
    return zlib.crc32(name.encode()) % _HUES
