"""A backup a day, of which the latest are kept.

Each is taken by a process of its own, so that copying a long campaign holds up no table.
"""

import logging
import os
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from sqlalchemy import make_url

from tirada.language import Refusal
from tirada.server.common.options import Options
from tirada.server.hosting.helper import Helper
from tirada.store.maintenance import backups

_NAME = "daily"
_DAY = 86_400

logger = logging.getLogger("tirada.store")


@contextmanager
def taken(options: Options, keep: int, look_every: float = 600) -> Iterator[None]:
    """It goes by the files' dates, so a server that runs only in the evenings gets them too."""

    def look() -> None:
        while not helper.stopping.wait(look_every):
            try:
                if is_due(options.folder):
                    _take(helper, options, keep)
            except OSError as error:
                logger.error("The daily backup failed: %s", error)

    with Helper() as helper:
        if keep:
            Thread(target=look, name="tirada-backups", daemon=True).start()
        yield


def _kept(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob(f"backups/{_NAME}-????????-??????-??????.db"))


def is_due(folder: Path) -> bool:
    return not any(abs(time.time() - each.stat().st_mtime) < _DAY for each in _kept(folder))


def _take(helper: Helper, options: Options, keep: int) -> None:
    # -P keeps the folder that the server was started from off the module path.
    command = [sys.executable, "-P", "-m", __name__]
    with helper.running(command, {**os.environ, **options.as_environment()}) as process:
        said = process.communicate()[0].strip()
    if helper.stopping.is_set():
        return
    if process.returncode:
        raise OSError(said.rpartition("\n")[2])
    # Only now, so that a failing backup never costs a good one.
    for old in _kept(options.folder)[:-keep]:
        old.unlink(missing_ok=True)
    for unfinished in options.folder.glob("backups/tmp*/backup.db"):  # left by a kill
        if time.time() - unfinished.stat().st_mtime > _DAY:
            shutil.rmtree(unfinished.parent)
    logger.info("Took the daily backup")


def _back_up(options: Options) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that it clears up
    try:
        backups.back_up(make_url(options.database), backups.new_file_in(options.folder, _NAME))
    except Refusal as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    _back_up(Options.from_environment())
