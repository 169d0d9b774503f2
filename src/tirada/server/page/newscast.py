"""Telling a browser what happens at its table."""

import asyncio
import logging
from collections.abc import Sequence

import msgspec

from tirada.language import Refusal, say
from tirada.server import feeds
from tirada.server.page import frames
from tirada.server.page.channel import Channel
from tirada.server.page.responses import post_drawer
from tirada.server.page.screen import Screen
from tirada.server.wire import framed
from tirada.store.catch_up import Seen
from tirada.table.state import State

_NO_CHANGES: tuple[dict[str, str], dict[str, str]] = {}, {}

logger = logging.getLogger("tirada.server")


class _Drawn(msgspec.Struct, frozen=True, gc=False):
    """An update as it is for all who get it in one scene and language."""

    posts: msgspec.Raw | None  # those of that scene
    whole: bytes | None  # their frame, unless some are in other scenes


class Newscast:
    """News is written as it happens. It waits in the feed only while the browser is behind."""

    __slots__ = ("_channel", "_feed", "_resuming", "_screen", "_standpoint")

    def __init__(self, channel: Channel, screen: Screen, feed: feeds.Feed) -> None:
        self._channel = channel
        self._screen = screen
        self._feed = feed
        self._standpoint = channel.scene, channel.language
        self._resuming: asyncio.Task[None] | None = None

    def start(self, unread: dict[str, int]) -> None:
        channel, missed = self._channel, self._feed.missed
        posts = self._drawn(missed.cursor, missed.seen).posts
        regions, offers = self._screen.changes()
        channel.write(frames.Update(missed.cursor, posts, (), regions, offers, unread=unread))
        channel.write(frames.Presence(sorted(channel.visit.present())))
        if not self._feed.ending.done():
            self._feed.taker, self._feed.rehearser = self._tell, self._rehearse
            self._tell_waiting()

    def stop(self) -> None:
        self._feed.taker = self._feed.rehearser = None
        if self._resuming:
            self._resuming.cancel()

    def _tell(self, news: feeds.News) -> bool:
        """False while the browser is behind."""
        if not self._channel.wire.is_clear():
            self._resuming = self._resuming or asyncio.create_task(self._resume())
            return False
        try:
            if isinstance(news, feeds.Update):
                self._tell_update(news)
            elif frame := self._sign(news):
                self._channel.write(frame)
        except Refusal:  # the scene was undone, or is now hidden from this reader
            self._feed.end(feeds.Ending.SCENE_GONE)
        except Exception:
            # The caller is telling the whole table, and the others must still hear.
            logger.exception("Telling a member failed at table %s", self._channel.visit.table_id)
            self._feed.end(feeds.Ending.FAULT)
        return True

    def _tell_waiting(self) -> None:
        waiting = self._feed.waiting
        while waiting:
            if not self._tell(news := waiting.popleft()):
                waiting.appendleft(news)
                return

    async def _resume(self) -> None:
        await self._channel.wire.until_clear()
        self._resuming = None
        self._tell_waiting()

    def _sign(self, news: feeds.Presence | feeds.Typing) -> frames.Frame | None:
        if isinstance(news, feeds.Presence):
            return frames.Presence(sorted(news.members))
        return frames.Typing(news.member) if news.scene == self._channel.scene else None

    def _rehearse(self, news: feeds.Update, state: State) -> None:
        self._drawn_once(news)
        # News that has to wait would keep a whole state alive.
        if news.changed and self._channel.wire.is_clear():
            news.drawn[self._screen] = self._screen.foresee(state)

    def _tell_update(self, news: feeds.Update) -> None:
        screen, drawn = self._screen, self._drawn_once(news)
        regions, offers = (
            screen.changes(news.drawn.pop(screen, None)) if news.changed else _NO_CHANGES
        )
        if drawn.whole and not (regions or offers or news.alerts):
            self._channel.write_framed(drawn.whole)
            return
        update = frames.Update(news.cursor, drawn.posts, (), regions, offers)
        if not drawn.whole:
            update.elsewhere = tuple(
                seen.post.scene
                for seen in news.seen
                if seen.fresh
                and seen.post.scene != self._channel.scene
                and seen.post.author != self._feed.reader_id
            )
        if news.alerts:
            language = self._channel.language
            update.alerts = tuple(
                frames.Alert(it.scene, say(it.text, language)) for it in news.alerts
            )
        if update.posts or update.elsewhere or regions or offers or news.alerts:
            self._channel.write(update)

    def _drawn_once(self, news: feeds.Update) -> _Drawn:
        drawn: _Drawn | None = news.drawn.get(self._standpoint)
        if drawn is None:
            drawn = news.drawn[self._standpoint] = self._drawn(news.cursor, news.seen)
        return drawn

    def _drawn(self, cursor: str | None, changes: Sequence[Seen]) -> _Drawn:
        scene, language = self._standpoint
        draw = post_drawer(self._channel.visit, language)
        shown = [
            frames.Shown(it.post.id, str(draw(it.post)), it.fresh)
            for it in changes
            if it.post.scene == scene
        ]
        if not shown:
            return _Drawn(None, None)
        posts = msgspec.Raw(msgspec.json.encode(shown))
        if len(shown) < len(changes):
            return _Drawn(posts, None)
        return _Drawn(posts, framed(frames.encode(frames.Update(cursor, posts))))
