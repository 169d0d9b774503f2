"""Running the worker on a file, and hearing what it finds."""

import asyncio
import logging
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import IO

import msgspec

from tirada.language import Refusal
from tirada.server.common.refusals import Fault
from tirada.server.old_logs import worker
from tirada.server.old_logs.worker import Messages, Progress, Refused, Report, Surveyed, Wanted

_SECONDS_OF_SILENCE = 300
_decoder: msgspec.json.Decoder[Report] = msgspec.json.Decoder(Report)
logger = logging.getLogger("tirada.server")


async def reports_on(
    file: IO[bytes], wanted: Wanted | None
) -> AsyncGenerator[Progress | Surveyed | Messages, None]:
    # -P keeps the folder that the server was started from off the module path.
    command = sys.executable, "-P", "-m", worker.__name__, msgspec.json.encode(wanted).decode()
    process = await asyncio.create_subprocess_exec(*command, stdin=file, stdout=PIPE)
    assert process.stdout
    try:
        with suppress(asyncio.IncompleteReadError):
            while True:
                async with asyncio.timeout(_SECONDS_OF_SILENCE):
                    length = int.from_bytes(await process.stdout.readexactly(worker.LENGTH_BYTES))
                    report = _decoder.decode(await process.stdout.readexactly(length))
                if isinstance(report, Refused):
                    raise Refusal(report.reason.key, **report.reason.args)
                yield report
        if await process.wait():
            logger.error("Reading a log ended with status %s", process.returncode)
            raise Fault("server.fault")
    except TimeoutError:
        raise Refusal("log_file.unknown") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()
