"""Telling a browser what happens at its table."""

from collections.abc import Sequence
from functools import partial

import msgspec

from tirada.language import say
from tirada.render.html import post_html
from tirada.server import feeds, paths
from tirada.server.page import frames
from tirada.server.page.channel import Channel
from tirada.server.page.screen import Screen
from tirada.store.catch_up import Seen


class Newscast:
    def __init__(self, channel: Channel, screen: Screen) -> None:
        self._channel = channel
        self._screen = screen
        self._reader = channel.visit.reader
        self._address_of = partial(paths.picture, channel.visit.table_id)

    async def run(self, feed: feeds.Feed, unread: dict[str, int]) -> None:
        """Returns when the feed ends."""
        channel = self._channel
        regions, offers = self._screen.changes()
        await channel.send(
            frames.Update(
                feed.missed.cursor,
                self._drawn(feed.missed.seen)[0],
                regions=regions,
                offers=offers,
                unread=unread,
            )
        )
        await channel.send(frames.Presence(sorted(channel.visit.present())))
        async for news in feed:
            if isinstance(news, feeds.Update):
                if update := self._update(news):
                    await channel.update(update)
            elif isinstance(news, feeds.Presence):
                await channel.send(frames.Presence(sorted(news.members)))
            elif news.scene == channel.scene:
                await channel.send(frames.Typing(news.member))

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
                and seen.post.author != self._reader.id
            )
        if not self._screen.is_current:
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
