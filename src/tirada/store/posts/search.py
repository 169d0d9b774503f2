"""Full-text search that ignores accents and letter case.

The index is filled from the log, on import, when a table is quiet and before each search, which
keeps it off the path of a post. It only finds candidates: each must match again in what its
reader may see.
"""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, select, text, update

from tirada.language import Language, Refusal, fold
from tirada.render.text import blocks_text
from tirada.store.db.engines import insert_rows, is_sqlite, upsert
from tirada.store.db.schema import posts, search_marks, search_words
from tirada.store.log import table_log
from tirada.store.posts import pages
from tirada.store.posts.history import PAGE_SIZE, Page
from tirada.store.posts.pages import Written
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model import codec
from tirada.table.model.pages import SHELF, PageText
from tirada.table.model.pages import Page as NotebookPage
from tirada.table.model.posts import Notice, Picture, Post, Prose
from tirada.table.secrecy import gate
from tirada.table.secrecy.pages import Origin

MOST_WORDS = 12
_LETTERS_INDEXED = 60
_WORD = re.compile(r"[^\W_]+")

_SQLITE_MATCH = text("search_words MATCH :query")
_POSTGRES_MATCH = text("array_to_tsvector(string_to_array(words, ' ')) @@ CAST(:query AS tsquery)")


def words_in(writing: str) -> set[str]:
    return {word[:_LETTERS_INDEXED] for word in _WORD.findall(fold(writing))}


def _words_of(post: Post, language: Language) -> set[str]:
    """A notice has none: it may stand in for a blind roll or for a removed post."""
    card = post.card
    if isinstance(card, Notice):
        return set()
    if isinstance(card, PageText):
        return words_in(f"{card.title} {card.all_text}")
    if isinstance(card, Prose):
        writing = card.text
    elif isinstance(card, Picture):
        writing = card.caption
    else:
        writing = blocks_text(card.layout(), language)
    return words_in(f"{writing} {post.speaker.name if post.speaker else post.author_name}")


def _indexed(post: Post) -> set[str]:
    """Every reader's words, or a miss would tell a player that the GM's version lacks one."""
    if isinstance(post.card, Prose | Picture | PageText):
        return _words_of(post, Language.ENGLISH)
    versions = [post]
    if (veiled := post.card.shown_to(gate.ANYONE)) is not post.card:
        versions.append(replace(post, card=veiled))
    return set().union(*(_words_of(each, language) for each in versions for language in Language))


def index_some(connection: Connection, table_id: str) -> bool:
    """Index the next few entries, in a short transaction. False when none was left."""
    mine = search_marks.c.table_id == table_id
    start = upsert(connection, search_marks).values(table_id=table_id, seq=0)
    connection.execute(start.on_conflict_do_nothing())
    seq = connection.execute(select(search_marks.c.seq).where(mine).with_for_update()).scalar_one()
    some = table_log.entries_after(connection, table_id, seq)
    if not some:
        return False
    rows = []
    for logged in some:
        for change in logged.changes:
            words = _indexed(change.post)
            if words and not (change.before and words <= _indexed(change.before)):
                rows.append((table_id, change.post.id, " ".join(words)))
    insert_rows(connection, search_words, rows)
    connection.execute(update(search_marks).where(mine).values(seq=some[-1].seq))
    return True


def search(
    connection: Connection, scope: ReadScope, language: Language, typed: str, before: int | None
) -> Page:
    """The posts in which some word begins with each of those typed, newest first."""
    wanted = _sought(typed)
    matches = _matches(connection, scope, language, wanted, before or scope.horizon + 1)
    found = list(islice(matches, PAGE_SIZE + 1)) if wanted else []
    return Page(tuple(found[:PAGE_SIZE]), len(found) > PAGE_SIZE, later=before is not None)


def search_pages(connection: Connection, scope: ReadScope, typed: str) -> list[Written]:
    """The first few, those with the words in a name before the others."""
    if not (wanted := _sought(typed)) or not scope.notebook.pages:
        return []
    named = [it for it in scope.notebook.in_order if _is_named(it, wanted)][:PAGE_SIZE]
    rest = (it for it in _pages_with(connection, scope, wanted) if it.page not in named)
    others = (it for it in rest if _has(words_in(f"{it.page.title} {it.text.all_text}"), wanted))
    return [*pages.several(connection, scope, named), *islice(others, PAGE_SIZE - len(named))]


def mentions(
    connection: Connection, scope: ReadScope, page: NotebookPage
) -> tuple[list[Post], list[NotebookPage]]:
    """The latest posts that link to a page, and the other pages that do."""

    def links(writing: str, within: Post | NotebookPage) -> bool:
        found = scope.notebook.mentions(writing, Origin.of(within))
        return any(each.id == page.id for _, _, each in found)

    signed, end = posts.c.data.contains("@"), scope.horizon + 1
    said: dict[str, Post] = {}
    linking: dict[str, NotebookPage] = {}
    names = dict.fromkeys((*page.names, *(each.title for each in page.former)))
    for wanted in filter(None, map(words_in, names)):
        found = _posts_with(connection, scope, wanted, end, signed)
        prose = (it for it in found if isinstance(it.card, Prose) and links(it.card.text, it))
        said |= {it.id: it for it in islice(prose, PAGE_SIZE)}
        written = _pages_with(connection, scope, wanted, signed)
        others = (it for it, text in written if it.id != page.id and links(text.all_text, it))
        linking |= {it.id: it for it in islice(others, PAGE_SIZE)}
    return sorted(said.values(), key=lambda it: -it.at)[:PAGE_SIZE], list(linking.values())


def _sought(typed: str) -> set[str]:
    if len(wanted := words_in(typed)) > MOST_WORDS:
        raise Refusal("search.too_many_words", most=MOST_WORDS)
    return wanted


def _has(words: set[str], wanted: set[str]) -> bool:
    return all(any(word.startswith(it) for word in words) for it in wanted)


def _is_named(page: NotebookPage, wanted: set[str]) -> bool:
    return _has(words_in(" ".join(page.names)), wanted)


def _indexed_with(connection: Connection, table_id: str, wanted: set[str]) -> ColumnElement[bool]:
    if is_sqlite(connection):
        terms = [f'table_id:"{table_id}"', *(f'words:"{word}"*' for word in wanted)]
        match = _SQLITE_MATCH.bindparams(query=" AND ".join(terms))
    else:
        match = _POSTGRES_MATCH.bindparams(query=" & ".join(f"'{word}':*" for word in wanted))
    candidates = select(search_words.c.post_id).where(match, search_words.c.table_id == table_id)
    return (posts.c.table_id == table_id) & posts.c.id.in_(candidates)


def _matches(
    connection: Connection, scope: ReadScope, language: Language, wanted: set[str], before: int
) -> Iterator[Post]:
    found = _posts_with(connection, scope, wanted, before)
    return (post for post in found if _has(_words_of(post, language), wanted))


def _posts_with(
    connection: Connection,
    scope: ReadScope,
    wanted: set[str],
    before: int,
    *also: ColumnElement[bool],
) -> Iterator[Post]:
    """Candidates, through the gate."""
    indexed = _indexed_with(connection, scope.table_id, wanted)
    while rows := connection.execute(
        select(posts.c.position, posts.c.data)
        .where(indexed, ~posts.c.scene.startswith(SHELF), posts.c.position < before, *also)
        .order_by(posts.c.position.desc())
        .limit(4 * PAGE_SIZE)
    ).all():
        before = rows[-1].position
        yield from (post for row in rows if (post := scope.show(codec.decode_post(row.data))))


def _pages_with(
    connection: Connection, scope: ReadScope, wanted: set[str], *also: ColumnElement[bool]
) -> Iterator[Written]:
    """Candidates, by title: those of which some version had the words."""
    indexed = _indexed_with(connection, scope.table_id, wanted)
    found = select(posts.c.scene).where(indexed, posts.c.scene.startswith(SHELF), *also)
    shelves = set(connection.scalars(found))
    for page in scope.notebook.in_order:
        if page.shelf in shelves and (written := pages.written(connection, scope, page)):
            yield written
