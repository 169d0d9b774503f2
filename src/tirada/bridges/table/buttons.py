"""A card's buttons, and what pressing one means for whoever does.

The page's buttons differ for each member, and their labels give odds and points. So a chat gets
plain ones, and a press picks among those that the page would offer that member at that moment.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tirada.bridges.common.pieces import Key, digest_of
from tirada.language import Language, phrase, say
from tirada.store.people.chats import Link
from tirada.table.cards.exchange import Exchange
from tirada.table.cards.roll_card import Asks, LastRoll
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.model.layout import Blocks, Button, Buttons, Group, Tone
from tirada.table.model.pages import PageShared
from tirada.table.model.posts import Post
from tirada.table.model.records import Turns
from tirada.table.panels import status
from tirada.table.system.game import game_of

MENU, CHOSEN, USE_TABLE, STOP_NOTICES, READ = "menu", "chosen", "table", "stop", "read"
MOST_KEYS = 24
_LINES = {
    "answer": r"/answer \d+$",
    "decline": r"/answer \d+ no$",
    "defend": r"/defend(?! no$)",
    "drama": r"/drama\b",
}


class Option(NamedTuple):
    button: Button
    line: str
    about: str  # the post, or the turn, that it belongs to

    @property
    def digest(self) -> str:
        return digest_of(self.line, self.about)


def key(label: str, verb: str, link: Link, detail: str = "") -> Key:
    return Key(label[:60], f"{verb}:{link.id}:{detail}")


def on_post(view: View, link: Link, post: Post, language: Language) -> tuple[Key, ...]:
    """From what the chat's reader knows, so that having a button gives nothing away."""
    if isinstance(post.card, PageShared):
        return (key(say(phrase("notebook.read"), language), READ, link, post.card.page),)
    verbs = []
    exchange = _exchange(view)
    is_pending = exchange is not None and exchange.post.id == post.id
    if any(ask.post == post.id for asks in view.all(Asks).values() for ask in asks.pending):
        verbs += ["answer", "decline"]
    if exchange and is_pending and exchange.reason == "defence":
        verbs.append("defend")
    is_open = any(it.post.id == post.id and not it.closed for it in view.all(LastRoll).values())
    if (is_open or is_pending) and "drama" in dispatch.commands_of(game_of(view)):
        verbs.append("drama")
    if verbs or is_pending or (is_open and game_of(view).rolls):
        verbs.append(MENU)
    return tuple(
        key(say(phrase(f"bridge.button.{verb}"), language), verb, link, digest_of(post.id))
        for verb in verbs
    )


def options(view: View, language: Language) -> list[Option]:
    """All that the page offers this member now, above the composer and on cards."""
    exchange, turns = _exchange(view), view.here(Turns)
    moment = exchange.post.id if exchange else f"{turns.round} {turns.current}" if turns else ""
    found: dict[str, Option] = {}
    for about, blocks in (*status.offers(view).items(), (moment, status.status(view).prompt)):
        for button in _buttons(blocks):
            line = say(button.command, language)
            found.setdefault(line, Option(button, line, about))
    return list(found.values())


def meant(offered: list[Option], verb: str, detail: str) -> list[Option]:
    """By a press. With several, the member has yet to choose."""
    if verb == CHOSEN:
        return [each for each in offered if each.digest == detail and not each.button.draft]
    if verb not in _LINES:
        return offered
    own = (each for each in offered if digest_of(each.about) == detail)
    found = [each for each in own if re.search(_LINES[verb], each.line)]
    best = [each for each in found if each.button.tone is Tone.STRONG]
    return best if verb == "defend" and len(best) == 1 else found


def _exchange(view: View) -> Exchange | None:
    combat = game_of(view).combat
    return combat.exchange(view) if combat else None


def _buttons(blocks: Blocks) -> Iterator[Button]:
    for block in blocks:
        if isinstance(block, Buttons):
            yield from block.buttons
        elif isinstance(block, Group):
            yield from _buttons(block.blocks)
