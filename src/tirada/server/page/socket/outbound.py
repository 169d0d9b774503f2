"""Telling a browser what happens at its table."""

import logging
from collections.abc import Sequence

from tirada.language import Refusal, say
from tirada.render.links import may_link
from tirada.server.live import feeds
from tirada.server.page.responses import post_drawer
from tirada.server.page.screen import Screen
from tirada.server.page.socket import frames
from tirada.server.page.socket.channel import Channel
from tirada.store.posts.catch_up import Seen

logger = logging.getLogger("tirada.server")


class Outbound:
    def __init__(self, channel: Channel, screen: Screen, feed: feeds.Feed) -> None:
        self._channel = channel
        self._screen = screen
        self._feed = feed

    async def greet(self, unread: dict[str, int]) -> None:
        channel, missed = self._channel, self._feed.missed
        posts, (regions, offers) = self._drawn(missed.seen), self._screen.changes()
        await channel.send(frames.Update(missed.cursor, posts, (), regions, offers, unread=unread))
        await channel.send(frames.Presence(sorted(channel.session.present())))

    async def run(self) -> None:
        """Until the feed ends. News waits there while the browser is behind."""
        async for news in self._feed:
            try:
                frame = self._frame(news)
            except Refusal:  # the scene was undone, or is now hidden from this reader
                self._feed.end(feeds.Ending.SCENE_GONE)
            except Exception:
                logger.exception(
                    "Telling a member failed at table %s", self._channel.session.table_id
                )
                self._feed.end(feeds.Ending.FAULT)
            else:
                if frame:
                    await self._channel.send(frame)

    def _frame(self, news: feeds.News) -> frames.Frame | None:
        if isinstance(news, feeds.Update):
            return self._update(news)
        if isinstance(news, feeds.Presence):
            return frames.Presence(sorted(news.members))
        return frames.Typing(news.member) if news.scene == self._channel.scene else None

    def _update(self, news: feeds.Update) -> frames.Update | None:
        scene, language, feed = self._channel.scene, self._channel.language, self._feed
        is_own = any(may_link(it.post) for it in news.seen)  # each knows of different pages
        standpoint = scene, language, is_own and (feed.member_id, feed.reader_id)
        regions, offers = self._screen.changes() if news.changed else ({}, {})
        if standpoint not in news.drawn:
            news.drawn[standpoint] = self._drawn(news.seen)
        posts = news.drawn[standpoint]
        elsewhere = tuple(
            it.post.scene
            for it in news.seen
            if it.fresh and it.post.scene != scene and it.post.author != self._feed.reader_id
        )
        alerts = tuple(frames.Alert(it.scene, say(it.text, language)) for it in news.alerts)
        if posts or elsewhere or regions or offers or alerts:
            return frames.Update(news.cursor, posts, elsewhere, regions, offers, alerts)
        return None

    def _drawn(self, changes: Sequence[Seen]) -> tuple[frames.Shown, ...]:
        here = [it for it in changes if it.post.scene == self._channel.scene]
        draw = post_drawer(self._channel.session, self._channel.language)
        return tuple(frames.Shown(it.post.id, str(draw(it.post)), it.fresh) for it in here)
