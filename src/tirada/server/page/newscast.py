"""Telling a browser what happens at its table."""

from collections.abc import Iterable
from functools import partial

from tirada.language import say
from tirada.render.html import post_html
from tirada.server import feeds, paths
from tirada.server.page import frames
from tirada.server.page.channel import Channel
from tirada.server.page.drawn import drawn_once
from tirada.server.page.screen import Screen
from tirada.store.catch_up import Seen


class Newscast:
    def __init__(self, channel: Channel, screen: Screen) -> None:
        self._channel = channel
        self._screen = screen
        self._reader = channel.visit.reader
        address_of = partial(paths.picture, channel.visit.table_id)
        self._draw = partial(post_html, language=channel.language, address_of=address_of)

    async def run(self, feed: feeds.Feed, unread: dict[str, int]) -> None:
        """Returns when the feed ends or the reader's role changes."""
        channel = self._channel
        await channel.send(
            frames.Update(
                feed.missed.cursor,
                self._shown(feed.missed.seen),
                regions=self._screen.changed_regions(),
                offers=self._screen.changed_offers(),
                unread=unread,
            )
        )
        await channel.send(frames.Presence(sorted(channel.visit.present())))
        async for news in feed:
            if isinstance(news, feeds.Update):
                if news.reader.role is not self._reader.role:
                    return
                if update := self._update(news):
                    await channel.update(update)
            elif isinstance(news, feeds.Presence):
                await channel.send(frames.Presence(sorted(news.members)))
            elif news.scene == channel.scene:
                await channel.send(frames.Typing(news.member))

    def _update(self, news: feeds.Update) -> frames.Update | None:
        update = frames.Update(news.cursor, self._shown(news.seen))
        if len(update.posts) < len(news.seen):
            update.elsewhere = tuple(
                seen.post.scene
                for seen in news.seen
                if seen.fresh
                and seen.post.scene != self._channel.scene
                and seen.post.author != self._reader.id
            )
        if not self._screen.is_current:
            update.regions = self._screen.changed_regions()
            update.offers = self._screen.changed_offers()
        if news.alerts:
            language = self._channel.language
            update.alerts = tuple(
                frames.Alert(it.scene, say(it.text, language)) for it in news.alerts
            )
        matters = update.posts or update.elsewhere or update.regions or update.offers or news.alerts
        return update if matters else None

    def _shown(self, changes: Iterable[Seen]) -> tuple[frames.Shown, ...]:
        channel = self._channel
        shown = []
        for seen in changes:
            post = seen.post
            if post.scene == channel.scene:
                key = channel.visit.table_id, post.id, channel.language
                shown.append(frames.Shown(post.id, drawn_once(key, post, self._draw), seen.fresh))
        return tuple(shown)
