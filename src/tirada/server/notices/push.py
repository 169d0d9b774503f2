"""Web Push, for members who have the page closed. It needs the `push` extra."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import msgspec

from tirada.language import Refusal, say
from tirada.server.common import paths
from tirada.server.common.background import Background
from tirada.server.common.options import Options
from tirada.server.notices import push_delivery
from tirada.store import Database
from tirada.store.db import settings
from tirada.store.people import subscriptions
from tirada.store.people.credentials import Login
from tirada.store.people.subscriptions import Subscription
from tirada.table.model.records import TABLE, Campaign
from tirada.table.model.state import State
from tirada.table.turns.alerts import Alert

_MOST_PENDING = 1000

logger = logging.getLogger("tirada.server")


class Push:
    def __init__(self, database: Database, background: Background, options: Options) -> None:
        self.public_key: str | None = None  # None without the extra
        self._database = database
        self._background = background
        self._options = options
        self._private_key = ""
        self._threads = ThreadPoolExecutor(4, "tirada-push")
        self._pending: set[tuple[str, str]] = set()

    async def start(self) -> None:
        if find_spec("pywebpush"):
            fresh = push_delivery.new_private_key()
            self._private_key = await self._database.write(settings.setdefault, "push_key", fresh)
            self.public_key = push_delivery.public_key_of(self._private_key)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def subscribe(self, login: Login, endpoint: str, p256dh: str, auth: str) -> None:
        if self.public_key is None:
            raise Refusal("push.not_installed")
        subscription = Subscription(endpoint, p256dh, auth)
        await asyncio.get_running_loop().run_in_executor(
            self._threads, push_delivery.check, subscription, self._options.push_to_loopback
        )
        await self._database.write(subscriptions.subscribe, login.id, subscription)

    async def unsubscribe(self, login: Login) -> None:
        await self._database.write(subscriptions.unsubscribe, login.id)

    def notify(self, table_id: str, state: State, alert: Alert) -> None:
        """Never waits. While one notice to a member is on its way, they need no other."""
        key = table_id, alert.member
        if self.public_key and key not in self._pending and len(self._pending) < _MOST_PENDING:
            self._pending.add(key)
            self._background.start(self._notify(table_id, state.all(Campaign)[TABLE].name, alert))

    async def _notify(self, table_id: str, table_name: str, alert: Alert) -> None:
        try:
            browsers = await self._database.read(subscriptions.of_member, table_id, alert.member)
            for subscription, language in browsers:
                notice = {
                    "title": table_name,
                    "body": say(alert.text, language),
                    "url": paths.table(table_id, alert.scene),
                    "tag": table_id,
                }
                await self._deliver(subscription, msgspec.json.encode(notice))
        finally:
            self._pending.discard((table_id, alert.member))

    async def _deliver(self, subscription: Subscription, payload: bytes) -> None:
        status = await asyncio.get_running_loop().run_in_executor(
            self._threads,
            push_delivery.deliver,
            subscription,
            payload,
            self._private_key,
            self._options,
        )
        if status in (404, 410):
            await self._database.write(subscriptions.forget, subscription.endpoint)
        elif status and status >= 300:
            logger.warning("A push service did not take a notice (status %s)", status)
