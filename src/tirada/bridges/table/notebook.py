"""The notebook for whoever plays from a chat: its list, and a page's text."""

from itertools import islice

from tirada.bridges.common.pieces import Piece, Size, Span, emphasised, split
from tirada.bridges.table import buttons
from tirada.language import Language, Refusal, phrase, say
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import reading
from tirada.store.people.chats import Link
from tirada.table.model.pages import PICTURE

_MOST_PIECES = 5


async def sought(
    session: MemberSession, link: Link, typed: str, language: Language, size: Size
) -> list[Piece]:
    """The page of that name, or else a button for each that is like it."""
    notebook, name = session.scope.notebook, typed.lstrip("@")
    if len(found := notebook.named(name)) == 1:
        return await page(session, found[0].id, language, size)
    names = notebook.names_like(name, buttons.MOST_KEYS)
    listed = dict.fromkeys(found or (it for each in names for it in notebook.named(each)))
    if not listed:
        raise Refusal("notebook.unknown", title=name[:60]) if name else Refusal("bridge.no_pages")
    some = islice(listed, buttons.MOST_KEYS)
    keys = tuple(buttons.key(each.title, buttons.READ, link, each.id) for each in some)
    return split([Span(say(phrase("bridge.which_page"), language))], size, keys)


async def page(session: MemberSession, id: str, language: Language, size: Size) -> list[Piece]:
    """Never a GM's passages, which the chat's service has no need to carry."""
    await session.take_turn()
    found, card = await reading.written(session, id)
    text = PICTURE.sub(lambda it: say(phrase("plain.picture", caption=it[1]), language), card.text)
    longest = _MOST_PIECES * size.longest
    pieces = split([Span(found.title, "bold"), Span("\n\n"), *emphasised(text[:longest])], size)
    if pieces[_MOST_PIECES:]:
        more = Span(say(phrase("bridge.page_goes_on"), language), "italic")
        return [*pieces[:_MOST_PIECES], Piece((more,))]
    return pieces
