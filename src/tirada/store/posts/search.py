"""Full-text search that ignores accents and letter case.

The index is filled from the log, on import, when a table is quiet and before each search, which
keeps it off the path of a post. It only finds candidates: each must match again in what its
reader may see.
"""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace
from sqlalchemy import Connection, select, text, update

from tirada.language import Language, Refusal, fold
from tirada.render.text import blocks_text
from tirada.store.db.engines import insert_rows, is_sqlite, upsert
from tirada.store.db.schema import posts, search_marks, search_words
from tirada.store.log import table_log
from tirada.store.posts.history import PAGE_SIZE, Page
from tirada.store.posts.read_scope import ReadScope
from tirada.table.model import codec
from tirada.table.model.posts import Notice, Picture, Post, Prose
from tirada.table.secrecy import gate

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
    if isinstance(card, Prose):
        writing = card.text
    elif isinstance(card, Picture):
        writing = card.caption
    else:
        writing = blocks_text(card.layout(), language)
    return words_in(f"{writing} {post.speaker.name if post.speaker else post.author_name}")


def _indexed(post: Post) -> set[str]:
    """Every reader's words, or a miss would tell a player that the GM's version lacks one."""
    if isinstance(post.card, Prose | Picture):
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
    wanted = words_in(typed)
    if len(wanted) > MOST_WORDS:
        raise Refusal("search.too_many_words", most=MOST_WORDS)
    matches = _matches(connection, scope, language, wanted, before or scope.horizon + 1)
    found = list(islice(matches, PAGE_SIZE + 1)) if wanted else []
    return Page(tuple(found[:PAGE_SIZE]), len(found) > PAGE_SIZE, later=before is not None)


def _matches(
    connection: Connection, scope: ReadScope, language: Language, wanted: set[str], before: int
) -> Iterator[Post]:
    if is_sqlite(connection):
        terms = [f'table_id:"{scope.table_id}"', *(f'words:"{word}"*' for word in wanted)]
        match = _SQLITE_MATCH.bindparams(query=" AND ".join(terms))
    else:
        match = _POSTGRES_MATCH.bindparams(query=" & ".join(f"'{word}':*" for word in wanted))
    candidates = select(search_words.c.post_id).where(
        match, search_words.c.table_id == scope.table_id
    )
    while rows := connection.execute(
        select(posts.c.position, posts.c.data)
        .where(posts.c.table_id == scope.table_id, posts.c.id.in_(candidates))
        .where(posts.c.position < before)
        .order_by(posts.c.position.desc())
        .limit(4 * PAGE_SIZE)
    ).all():
        before = rows[-1].position
        for row in rows:
            post = scope.show(codec.decode_post(row.data))
            words = _words_of(post, language) if post else set()
            if post and all(any(word.startswith(it) for word in words) for it in wanted):
                yield post
