"""Telling a browser what happens at its table."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial

import msgspec

from tirada.language import Refusal, say
from tirada.render.html import post_html
from tirada.server import feeds, paths
from tirada.server.page import frames
from tirada.server.page.channel import Channel
from tirada.server.page.screen import Screen
from tirada.store.catch_up import Seen

logger = logging.getLogger("tirada.server")


class Newscast:
    """News is written as it happens. It waits in the feed only while the browser is behind."""

    def __init__(self, channel: Channel, screen: Screen, feed: feeds.Feed) -> None:
        self._channel = channel
        self._screen = screen
        self._feed = feed
        self._address_of = partial(paths.picture, channel.visit.table_id)
        self._resuming: asyncio.Task[None] | None = None

    def start(self, unread: dict[str, int]) -> None:
        channel, missed = self._channel, self._feed.missed
        posts, _ = self._drawn(missed.seen)
        regions, offers = self._screen.changes()
        channel.write(frames.Update(missed.cursor, posts, (), regions, offers, unread=unread))
        channel.write(frames.Presence(sorted(channel.visit.present())))
        self._feed.on_news = self._tell_waiting
        self._tell_waiting()

    def stop(self) -> None:
        self._feed.on_news = None
        if self._resuming:
            self._resuming.cancel()

    def _tell_waiting(self) -> None:
        waiting, wire = self._feed.waiting, self._channel.wire
        try:
            while waiting and wire.is_clear():
                news = waiting.popleft()
                frame = self._update(news) if isinstance(news, feeds.Update) else self._sign(news)
                if frame:
                    self._channel.write(frame)
        except Refusal:  # the scene was undone, or is now hidden from this reader
            self._feed.end(feeds.Ending.SCENE_GONE)
        except Exception:
            # The caller is telling the whole table, and the others must still hear.
            logger.exception("Telling a member failed at table %s", self._channel.visit.table_id)
            self._feed.end(feeds.Ending.FAULT)
        if waiting and not self._resuming:
            self._resuming = asyncio.create_task(self._resume())

    async def _resume(self) -> None:
        await self._channel.wire.until_clear()
        self._resuming = None
        self._tell_waiting()

    def _sign(self, news: feeds.Presence | feeds.Typing) -> frames.Frame | None:
        if isinstance(news, feeds.Presence):
            return frames.Presence(sorted(news.members))
        return frames.Typing(news.member) if news.scene == self._channel.scene else None

    def _update(self, news: feeds.Update) -> frames.Update | None:
        key = self._channel.scene, self._channel.language
        posts, are_all_here = news.drawn.get(key) or news.drawn.setdefault(
            key, self._drawn(news.seen)
        )
        update = frames.Update(news.cursor, posts)
        if not are_all_here:
            update.elsewhere = tuple(
                seen.post.scene
                for seen in news.seen
                if seen.fresh
                and seen.post.scene != self._channel.scene
                and seen.post.author != self._feed.reader_id
            )
        if news.changed:
            update.regions, update.offers = self._screen.changes()
        if news.alerts:
            language = self._channel.language
            update.alerts = tuple(
                frames.Alert(it.scene, say(it.text, language)) for it in news.alerts
            )
        matters = update.posts or update.elsewhere or update.regions or update.offers or news.alerts
        return update if matters else None

    def _drawn(self, changes: Sequence[Seen]) -> tuple[msgspec.Raw | None, bool]:
        """Those of this scene as JSON, and whether that is all of them."""
        scene, language = self._channel.scene, self._channel.language
        shown = [
            frames.Shown(it.post.id, str(post_html(it.post, language, self._address_of)), it.fresh)
            for it in changes
            if it.post.scene == scene
        ]
        posts = msgspec.Raw(msgspec.json.encode(shown)) if shown else None
        return posts, len(shown) == len(changes)
