"""Telling a browser what happens at its table."""

from collections.abc import Iterable
from functools import partial

from tirada.language import Language, say
from tirada.render.html import post_html
from tirada.server import feeds, paths
from tirada.server.page import frames
from tirada.server.page.channel import Channel
from tirada.server.page.screen import Screen
from tirada.store.catch_up import Seen
from tirada.table.posts import Post

_MOST_REMEMBERED = 128
_VERSIONS = 3  # of one post: the GM's, its author's, and everyone else's

_drawn: dict[tuple[str, str, Language], list[tuple[Post, str]]] = {}


def _html_of(table_id: str, post: Post, language: Language) -> str:
    """Drawn once for all the members who see it alike."""
    versions = _drawn.setdefault((table_id, post.id, language), [])
    for shown, html in versions:
        if shown is post or shown == post:
            return html
    html = post_html(post, language, partial(paths.picture, table_id))
    versions[:] = [(post, html), *versions[: _VERSIONS - 1]]
    if len(_drawn) > _MOST_REMEMBERED:
        del _drawn[next(iter(_drawn))]
    return html


class Newscast:
    def __init__(self, channel: Channel, screen: Screen) -> None:
        self._channel = channel
        self._screen = screen
        self._reader = channel.visit.reader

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
                    await channel.send(update)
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
        table_id, language = channel.visit.table_id, channel.language
        return tuple(
            [
                frames.Shown(seen.post.id, _html_of(table_id, seen.post, language), seen.fresh)
                for seen in changes
                if seen.post.scene == channel.scene
            ]
        )
