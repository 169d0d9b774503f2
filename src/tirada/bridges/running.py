"""Starting and stopping each bot as its owner saves a token, on one server at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

from fastapi import APIRouter, FastAPI

from tirada.bridges.common.service import Bot, Identity, Unusable
from tirada.bridges.inbound.inbox import Inbox
from tirada.bridges.outbound.mirror import Mirror
from tirada.bridges.outbound.notices import DirectMessages
from tirada.language import Language, say
from tirada.server import app
from tirada.server.common.background import Background
from tirada.server.common.sources import new_id, now
from tirada.server.outside.delivery import TryLater
from tirada.server.services import Services
from tirada.store import StorageFailed
from tirada.store.db import bots
from tirada.store.db.bots import BotAccount

SECONDS_BETWEEN_LOOKS = 1.0
PAUSES = (1, 5, 15, 60, 300)
_LEASE = 20_000
logger = logging.getLogger("tirada.bridges")


def app_for_worker() -> FastAPI:
    """Where uvicorn starts, in each of its processes."""
    return with_bridges(app.app_for_worker())


def with_bridges(site: FastAPI) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with running_bridges(site.state.services):
            yield

    site.include_router(APIRouter(lifespan=lifespan))
    return site


@asynccontextmanager
async def running_bridges(services: Services) -> AsyncIterator[None]:
    bridges, background = _Bridges(services), Background()
    for service in bots.SERVICES:
        services.channels.add(DirectMessages(services, service, bridges.borrow))
    background.every(SECONDS_BETWEEN_LOOKS, bridges.look)
    try:
        yield
    finally:
        await background.stop()
        await bridges.stop()


@asynccontextmanager
async def _opened(account: BotAccount) -> AsyncIterator[Bot]:
    try:  # each library takes seconds to load, and is an extra
        module = await asyncio.to_thread(import_module, f"tirada.bridges.{account.service}.bot")
    except ImportError:
        raise Unusable(f"no_{account.service}") from None
    bot: Bot = module.ServiceBot(account.token)
    try:
        await bot.open()
        yield bot
    finally:
        await bot.close()


class _Bridges:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._own_id = new_id()
        self._tasks: dict[str, asyncio.Task[None]] = {}  # these two by revision
        self._open: dict[str, Bot] = {}

    async def look(self) -> None:
        try:
            async with asyncio.timeout(_LEASE / 2000):
                wanted = await self._ours()
        except (StorageFailed, TimeoutError):  # another server may be about to take over
            wanted = {}
        await self._stop(self._tasks.keys() - wanted.keys())
        for revision in wanted.keys() - self._tasks.keys():
            self._tasks[revision] = asyncio.create_task(self._keep_running(wanted[revision]))

    async def stop(self) -> None:
        was_running = bool(self._tasks)
        await self._stop(set(self._tasks))
        if was_running and self._database.shared:
            with suppress(StorageFailed):
                await self._database.write(bots.hold, self._own_id, 0, 0)

    @asynccontextmanager
    async def borrow(self, account: BotAccount) -> AsyncIterator[Bot]:
        """Any server may send a notice, though only one listens."""
        if bot := self._open.get(account.revision):
            yield bot
        else:
            async with _opened(account) as bot:
                yield bot

    async def _ours(self) -> dict[str, BotAccount]:
        found = await self._database.read(bots.everyone)
        held = set(found)
        if found and self._database.shared:
            held = await self._database.write(bots.hold, self._own_id, now(), now() + _LEASE)
        return {bot.revision: bot for bot in found.values() if bot.service in held}

    async def _stop(self, revisions: set[str]) -> None:
        for revision in revisions:
            self._tasks[revision].cancel()
            await asyncio.wait([self._tasks[revision]])
            del self._tasks[revision]

    async def _keep_running(self, account: BotAccount) -> None:
        failures = 0
        while True:
            started, least, columns = now(), 0.0, {"problem": "unreachable"}
            try:
                await self._run(account)
            except Unusable as failure:
                columns = {"problem": failure.problem} | ({} if failure.may_pass else {"name": ""})
                logger.warning("The %s bot cannot run: %s", account.service, failure.problem)
            except TryLater as failure:
                least, cause = failure.seconds, say(failure.cause, Language.ENGLISH)
                logger.warning("The %s bot stopped. %s", account.service, cause)
            except Exception as error:  # its text may hold an address with the token in it
                logger.warning("The %s bot stopped: %s", account.service, type(error).__name__)
            with suppress(StorageFailed):
                await self._database.write(bots.report, account.revision, **columns)
            if "name" in columns:  # services ban those who insist, so it waits to be saved again
                return
            failures = 0 if now() - started > PAUSES[-1] * 1000 else failures
            await asyncio.sleep(max(least, PAUSES[min(failures, len(PAUSES) - 1)]))
            failures += 1

    async def _run(self, account: BotAccount) -> None:
        async def ready(identity: Identity) -> None:
            await self._database.write(bots.report, account.revision, **identity._asdict())

        services, background = self._services, Background()
        async with _opened(account) as bot:
            self._open[account.revision] = bot
            try:
                Mirror(services, account.service, bot, background).start()
                await bot.listen(Inbox(services, account.service, bot, background, ready))
            finally:
                del self._open[account.revision]
                await background.stop()
