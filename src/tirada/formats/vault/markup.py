"""Between a page's Markdown and Obsidian's: links, pictures, and what only the GM may read."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from tirada.language import fold
from tirada.table.model.pages import PICTURE, Page, PageText, Passage
from tirada.table.secrecy.pages import Notebook, Origin

_CODE = r"^```.*?(?:^```|\Z)|`[^`\n]*+`"
_APART_FROM_CODE = re.compile(f"({_CODE})", re.DOTALL | re.MULTILINE)
_LINKS = re.compile(
    rf"{_CODE}|(?P<embeds>!?)(?:\[\[(?P<wiki>[^][\n]{{1,300}})]]"
    r"|\[(?P<words>[^][\n]{0,300})]\((?P<path><[^<>\n]{1,500}>|[^()\n]{1,500})\))",
    re.DOTALL | re.MULTILINE,
)
# Only what is surely code hides a comment's signs: a block that is closed.
_COMMENT = re.compile(
    r"^```[^`\n]*+\n(?:(?!```)[^\n]*+\n)*+```[ \t]*$|`[^`\n]*+`"
    r"|%%(.*?)(?:%%|\Z)|<!--(.*?)(?:-->|\Z)",
    re.DOTALL | re.MULTILINE,
)
_SECRET_CALLOUT = re.compile(
    r"[-*> \t]*+\[!(?:gm|dm|dj|m[aá]ster|secret[oa]?|spoiler|private|privado)[^]]*][-+]?\s*(.*)",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"\A\s*> ?")


def to_note(
    text: PageText,
    origin: Origin,
    notebook: Notebook,
    stem_of: Callable[[Page], str],
    path_of: Callable[[str], str],
) -> str:
    lines = []
    for part in text.parts():
        if isinstance(part, Passage):
            quoted = (f"> {line}".rstrip() for line in part.text.split("\n"))
            lines += ["", "> [!gm]", *quoted, ""]
        else:
            lines.append(part)
    pieces = _APART_FROM_CODE.split("\n".join(lines))
    pieces[::2] = (_with_wikilinks(each, origin, notebook, stem_of) for each in pieces[::2])
    note = PICTURE.sub(lambda it: f"![{it[1]}]({path_of(it[2])})", "".join(pieces))
    return re.sub(r"\n{3,}", "\n\n", note).strip("\n") + "\n"


def _with_wikilinks(
    text: str, origin: Origin, notebook: Notebook, stem_of: Callable[[Page], str]
) -> str:
    pieces, done = [], 0
    for start, end, page in notebook.mentions(text, origin):
        stem, words = stem_of(page), text[start + 1 : end]
        is_plain = stem == words or any(letter in words for letter in "[]|")
        pieces += [text[done:start], f"[[{stem}]]" if is_plain else f"[[{stem}|{words}]]"]
        done = end
    return "".join(pieces) + text[done:]


def from_note(
    note: str,
    names_of: Callable[[str], tuple[str, ...]],
    picture_at: Callable[[str], str | None],
) -> str:
    """`names_of` gives those of the note at a path, and `picture_at` the id for a picture's."""

    def converted(found: re.Match[str]) -> str:
        if found["wiki"]:
            target, _, words = found["wiki"].replace("\\|", "|").partition("|")
        elif found["path"] and not re.match(r"<?[a-zA-Z][\w+.-]*:", found["path"]):
            target, words = unquote(found["path"].split(' "')[0].strip("<>")), found["words"]
        else:
            # A picture from elsewhere becomes a link, and no file can name one of the table's.
            return found[0].removeprefix("!")
        path, _, heading = target.partition("#")
        if found["embeds"] and (id := picture_at(path.strip())):
            return f"![{'' if re.fullmatch(r'[0-9x]+', words) else words}](img:{id})"
        if not (names := names_of(path.strip())):
            return words or target.lstrip("#")
        if fold(words) in map(fold, names):
            return f"@{words}"
        return f"{words} (@{names[0]})" if words else f"@{names[0]}{heading and f' ({heading})'}"

    def fenced(comment: re.Match[str]) -> str:
        """On one line until the callouts are found, so that neither can end the other."""
        if not comment.lastindex:  # code, where those signs start no comment
            return comment[0]
        words = without_fences(comment[1] or comment[2] or "")
        return f":::gm\n{words}\n:::".replace("\n", "\r")

    lines = _with_fences(_COMMENT.sub(fenced, note).split("\n"))
    return _LINKS.sub(converted, "\n".join(lines).replace("\r", "\n"))


def without_fences(text: str) -> str:
    return text.replace(":::gm", "").replace(":::", "")


def _with_fences(lines: list[str]) -> Iterator[str]:
    """A callout runs to the next blank line, as Markdown has it."""
    is_secret = False
    for line in lines:
        if opening := _SECRET_CALLOUT.fullmatch(line):
            is_secret = True
            yield from (":::gm", without_fences(opening[1])) if opening[1] else (":::gm",)
        elif is_secret and not line.strip():
            is_secret = False
            yield from (":::", "")
        elif is_secret:  # a comment inside must not end it
            yield without_fences(_QUOTED.sub("", line))
        else:
            yield line
