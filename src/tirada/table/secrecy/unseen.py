"""Changes to a character that some members have not seen, and the versions that those keep."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tirada.table.model.values import AnyRecord, Setting, Value


class Witnesses(Value, frozen=True):
    """Who knows of something done in secret, besides the GMs."""

    members: tuple[str, ...]  # those who saw it then, or have seen its result since
    scene: str  # whoever sees this scene later on learns of it too,
    post: str | None = None  # unless it was this secret post's doing, and that stays secret

    @property
    def circle(self) -> tuple[object, ...]:
        return set(self.members), self.scene, self.post is None


class Change(Value, frozen=True):
    witnesses: Witnesses
    before: AnyRecord | None


class Unseen(Setting, frozen=True, tag="unseen"):
    """By record, as `id_of` names it: its secret changes, oldest first."""

    changes: tuple[Change, ...]

    @staticmethod
    def id_of(tag: str, character: str) -> str:
        return f"{tag} {character}"

    @property
    def key(self) -> tuple[str, str]:
        tag, _, character = self.id.partition(" ")
        return tag, character

    def version(self, now: AnyRecord | None, saw: Callable[[Witnesses], bool]) -> AnyRecord | None:
        """The record as it was after the last change that someone saw."""
        for change in reversed(self.changes):
            if saw(change.witnesses):
                break
            now = change.before
        return now

    def after_secret(self, change: Change) -> "Unseen":
        """Those who saw an earlier change and this one no longer need the version between."""
        changes = [*self.changes, change]
        for place, earlier in enumerate(self.changes):
            if earlier.witnesses.circle == change.witnesses.circle:
                changes[place : place + 2] = [replace(changes[place + 1], before=earlier.before)]
                break
        return replace(self, changes=tuple(changes))

    def after_open(self, old: AnyRecord | None, new: AnyRecord | None) -> "Unseen":
        """Every version gets an open change, except in what a secret one had changed already."""
        changes = (replace(it, before=_merged(it.before, old, new)) for it in self.changes)
        return replace(self, changes=tuple(changes))


def _merged(version: Any, old: Any, new: Any) -> Any:
    if version == old:
        return new
    if all(isinstance(each, Struct) for each in (version, old, new)):
        fields = {
            name: _merged(*(getattr(each, name) for each in (version, old, new)))
            for name in version.__struct_fields__
        }
        return replace(version, **fields)
    if all(isinstance(each, dict) for each in (version, old, new)):
        merged = {
            key: _merged(version.get(key), old.get(key), new.get(key)) for key in version | new
        }
        return {key: value for key, value in merged.items() if value is not None}
    return version
