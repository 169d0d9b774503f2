"""Web Push, for members who have the page closed. It needs the `push` extra."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from urllib.parse import urlsplit

import msgspec

from tirada.language import Refusal, phrase, say
from tirada.server.common.options import Options
from tirada.server.outside import mail, web_push
from tirada.server.outside.delivery import Gone, Message
from tirada.store.db import settings
from tirada.store.db.database import Database
from tirada.store.people import subscriptions
from tirada.store.people.credentials import Login
from tirada.store.people.subscriptions import Subscription

PUSH = "push"
_LONGEST_BODY = 800  # letters, which even at four bytes each fit a notice's 4 kB
_NOBODY = "mailto:tirada@example.com"


class Push:
    def __init__(self, database: Database, options: Options) -> None:
        self.public_key: str | None = None  # None without the extra
        self._database = database
        self._options = options
        self._private_key = ""
        self._threads = ThreadPoolExecutor(8, "tirada-push")

    async def start(self) -> None:
        if find_spec("pywebpush"):
            fresh = web_push.new_private_key()
            self._private_key = await self._database.write(settings.setdefault, "push_key", fresh)
            self.public_key = web_push.public_key_of(self._private_key)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def subscribe(
        self, login: Login, endpoint: str, p256dh: str, auth: str, origin: str | None = None
    ) -> None:
        if self.public_key is None:
            raise Refusal("push.not_installed")
        subscription = Subscription(endpoint, p256dh, auth, origin)
        await asyncio.get_running_loop().run_in_executor(
            self._threads, web_push.check, subscription, self._options.push_to_loopback
        )
        await self._database.write(subscriptions.subscribe, login.id, subscription)

    async def unsubscribe(self, login: Login) -> None:
        await self._database.write(subscriptions.unsubscribe, login.id)

    async def browsers_of(self, account_id: str) -> dict[str, Subscription]:
        if self.public_key is None:
            return {}
        return await self._database.read(subscriptions.of_account, account_id)

    async def send(self, subscription: Subscription, message: Message) -> None:
        stop = say(phrase("notices.unsubscribe"), message.language)
        # The browser subscribed at an address that a tunnel may have lost since.
        site = (self._options.public_url or "") if self._options.has_tunnel else ""
        notice = {
            "title": message.title,
            "body": message.body[:_LONGEST_BODY],
            "url": site + message.path,
            "tag": message.tag,
            "stop": {"title": stop, "url": message.unsubscribe_path},
        }
        signing = self._private_key, await self._subject(subscription)
        arguments = subscription, msgspec.json.encode(notice), *signing
        try:
            await asyncio.get_running_loop().run_in_executor(
                self._threads, web_push.deliver, *arguments, self._options.push_to_loopback
            )
        except Gone:
            await self._database.write(subscriptions.forget, subscription.endpoint)
            raise

    async def _subject(self, subscription: Subscription) -> str:
        """Whom a push service can turn to. Apple refuses a name that is not a public one."""
        if server := await self._database.read(mail.server_in):
            return f"mailto:{server.sender}"
        for url in filter(None, (self._options.public_url, subscription.origin)):
            host = urlsplit(url).hostname or ""
            is_public = "." in host and host[-1].isalpha() and not host.endswith(".local")
            if url.startswith("https:") and is_public:
                return f"https://{host}"
        return _NOBODY
