"""The notes and pictures of a zipped folder."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from tirada.formats.sheets.encodings import decode
from tirada.formats.vault import markup, properties
from tirada.formats.vault.properties import Properties
from tirada.language import Phrase, Refusal, fold, phrase
from tirada.language.spelling import normalized
from tirada.table.notebook.editing import LONGEST_PAGE, MOST_ALIASES, MOST_PAGES
from tirada.table.syntax.words import LONGEST_NAME

MOST_TEXT_MEGABYTES = 20
MOST_PICTURES = 300

_PICTURES = ".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".heic", ".heif"
_NOTES = ".md", ".markdown", ".txt"
_LARGEST_NOTE = 5 * LONGEST_PAGE
_UTF8_NAME = 0x800
_DAMAGED = BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    properties: Properties  # with its title and its kind
    text: str


@dataclass(slots=True)
class Vault:
    notes: list[Note] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # paths, by the id that notes use
    left_out: list[tuple[str, Phrase]] = field(default_factory=list)


class VaultReader:
    def __init__(self, file: IO[bytes], new_id: Callable[[], str]) -> None:
        try:
            self._zip = ZipFile(file)
        except _DAMAGED:
            raise Refusal("vault.not_a_zip") from None
        self._new_id = new_id
        named = ((_name_of(each), each) for each in self._zip.infolist() if not each.is_dir())
        self._files = {
            path: each
            for path, each in sorted(named, key=lambda it: (it[0].count("/"), it[0]))
            if not re.search(r"(?:\A|/)(?:\.|__MACOSX/)", path)
        }
        # Obsidian finds a file by any end of its path. Of two, the one nearer the top wins.
        self._by_end: dict[str, str] = {}
        for path in self._files:
            parts = fold(path).split("/")[-8:]
            for start in range(len(parts)):
                self._by_end.setdefault("/".join(parts[start:]), path)
        self._names: dict[str, tuple[str, ...]] = {}
        self._ids: dict[str, str] = {}

    def read(self) -> Vault:
        vault, paths = Vault(), [it for it in self._files if it.lower().endswith(_NOTES)]
        if not paths:
            raise Refusal("vault.no_notes")
        if len(paths) > MOST_PAGES:
            raise Refusal("notebook.full", limit=MOST_PAGES)
        sizes = (self._files[path].file_size for path in paths)
        if sum(size for size in sizes if size <= _LARGEST_NOTE) > MOST_TEXT_MEGABYTES << 20:
            raise Refusal("vault.too_much_text", megabytes=MOST_TEXT_MEGABYTES)
        notes, taken = [], set[str]()
        for path in paths:
            data = self.bytes_of(path, _LARGEST_NOTE)
            try:
                notes.append(note := _note(path, data, taken))
            except Refusal as refusal:
                vault.left_out.append((path, refusal.phrase))
            else:
                self._names[path] = note.properties.title, *note.properties.aliases
        for note in notes:
            text = markup.from_note(note.text, *self._finders(note.path))
            vault.notes.append(replace(note, text=text))
        if len(self._ids) > MOST_PICTURES:
            raise Refusal("vault.too_many_pictures", limit=MOST_PICTURES)
        vault.pictures = {id: path for path, id in self._ids.items()}
        unused = (
            it for it in self._files if it not in self._ids and not it.lower().endswith(_NOTES)
        )
        vault.left_out += [(path, phrase("vault.unused")) for path in unused]
        return vault

    def bytes_of(self, path: str, most: int) -> bytes | None:
        """None if it is larger than that."""
        try:
            with self._zip.open(self._files[path]) as file:
                return None if self._files[path].file_size > most else file.read(most + 1)
        except _DAMAGED:
            raise Refusal("vault.damaged", name=path[:100]) from None

    def _finders(
        self, origin: str
    ) -> tuple[Callable[[str], tuple[str, ...]], Callable[[str], str | None]]:
        folder = PurePosixPath(origin).parent

        def find(target: str) -> str:
            end = re.sub(r"\A(?:\.{0,2}/)+", "", target)
            ends = (fold(f"{it}{more}") for it in (folder / end, end) for more in ("", ".md"))
            return next((self._by_end[it] for it in ends if it in self._by_end), "")

        def names_of(target: str) -> tuple[str, ...]:
            name = PurePosixPath(target).name.removesuffix(".md")
            is_note = name and not name.lower().endswith((*_PICTURES, ".pdf"))
            return self._names.get(find(target)) or ((name,) if is_note else ())

        def picture_at(target: str) -> str | None:
            path = find(target)
            return (
                self._ids.setdefault(path, self._new_id())
                if path.lower().endswith(_PICTURES)
                else None
            )

        return names_of, picture_at


def _note(path: str, data: bytes | None, taken: set[str]) -> Note:
    if data is None:
        raise Refusal("vault.note_too_long", limit=LONGEST_PAGE)
    text = re.sub(r"\r\n?", "\n", _decoded(data))
    found, others, rest = properties.read(text)
    file = PurePosixPath(path)
    title = _free(_as_name(found.title or file.stem), file.parent.name, taken)
    names = {fold(it): it for it in map(_as_name, found.aliases) if any(map(str.isalnum, it))}
    aliases = [name for key, name in names.items() if key not in taken][:MOST_ALIASES]
    kinds = (properties.kind_called(each) for each in reversed(file.parent.parts))
    kind = found.kind or next(filter(None, kinds), None)
    # A reader of the note never saw its properties, which may say who the murderer is.
    others = [re.sub("%{2,}", "%", each) for each in others]  # or it would end their comment
    kept = "\n".join(["%%", *others, "%%", rest]) if others else rest
    return Note(path, replace(found, title=title, kind=kind, aliases=tuple(aliases)), kept)


def _decoded(data: bytes) -> str:
    """Guessing an encoding is slow, and Obsidian writes UTF-8."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decode(data)
    return decode(data) if "\0" in text else text


def _as_name(name: str) -> str:
    letters = (it for it in name[:200].replace("{", "(").replace("}", ")") if it.isprintable())
    return " ".join("".join(letters).split()).lstrip("@")[:LONGEST_NAME].strip()


def _free(title: str, folder: str, taken: set[str]) -> str:
    tails = filter(None, chain([_as_name(folder)[:20]], map(str, count(len(taken) + 1))))
    others = (f"{title[: LONGEST_NAME - len(tail) - 3]} ({tail})" for tail in tails)
    name = next(each for each in chain([title], others) if fold(each) not in taken)
    taken.add(fold(name))
    return name


def _name_of(file: ZipInfo) -> str:
    """A Mac writes UTF-8 without saying so, and parts accents from their letters."""
    name = file.filename
    if not file.flag_bits & _UTF8_NAME:
        raw = name.encode("cp437", "replace")
        name = it if "\ufffd" not in (it := raw.decode(errors="replace")) else raw.decode("cp850")
    return normalized("NFC", name).replace("\\", "/").removeprefix("./")
