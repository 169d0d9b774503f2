"""A public address through one of Cloudflare's quick tunnels, which `cloudflared` holds open.

What it prints is read and never logged, since it names the paths of requests that fail.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread, Timer

from tirada.language import Phrase, Refusal, phrase
from tirada.server.hosting.helper import Helper
from tirada.store.db import folders

_SECONDS_TO_CONNECT = 90
_FIRST_PAUSE, _LONGEST_PAUSE = 2, 300
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9.-]+)\s+\|")
_CONNECTED = re.compile(r"INF (Registered tunnel connection|Connection \S+ registered)")
# After a long sleep Cloudflare has dropped the tunnel, and the program asks for it for ever.
_DROPPED = re.compile(r'ERR Register tunnel error from server side error="Unauthorized')


def program() -> str:
    if found := shutil.which("cloudflared"):
        return found
    system = sys.platform if sys.platform in ("win32", "darwin") else "linux"
    raise Refusal("share.missing", how=phrase(f"share.install.{system}"))


@contextmanager
def opened(local_url: str, data: Path, announce: Callable[[Phrase], None]) -> Iterator[Path]:
    """Gives the file that holds its address, which changes whenever it has to be opened again."""
    # Not in the system's temporary folder, which is swept while a server still runs.
    with TemporaryDirectory(prefix="tunnel-", dir=data.absolute()) as folder, Helper() as helper:
        tunnel = _Tunnel(helper, local_url, Path(folder), announce)
        announce(phrase("share.opening"))
        Thread(target=tunnel.keep_open, name="tirada-tunnel", daemon=True).start()
        tunnel.tried.wait()
        if not tunnel.address_file.exists():
            raise Refusal("share.failed", cause=tunnel.last_words)
        yield tunnel.address_file


class _Tunnel:
    def __init__(
        self, helper: Helper, local_url: str, folder: Path, announce: Callable[[Phrase], None]
    ) -> None:
        self.address_file = folder / "address"
        self.tried = Event()
        self.last_words = ""
        self._helper = helper
        self._announce = announce
        # The user's own settings could send visitors to another of their programs.
        settings = folder / "config.yml"
        settings.write_text("no-autoupdate: true\n")
        self._command = [program(), "tunnel", "--config", str(settings), "--url", local_url]

    def keep_open(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            was_open = self._run()
            self.tried.set()
            pause = _FIRST_PAUSE if was_open else min(2 * pause, _LONGEST_PAUSE)
            if self._helper.stopping.wait(pause):
                return
            self._announce(
                phrase("share.lost") if was_open else phrase("share.failed", cause=self.last_words)
            )

    def _run(self) -> bool:
        """Until the tunnel ends. Returns whether it ever opened."""
        try:
            with self._helper.running(self._command) as process:
                return self._follow(process)
        except (OSError, Refusal) as error:
            self.last_words = str(error)
            return False

    def _follow(self, process: subprocess.Popen[str]) -> bool:
        assert process.stdout
        impatience = Timer(_SECONDS_TO_CONNECT, process.kill)
        impatience.daemon = True
        impatience.start()
        address = self._address_in(process.stdout)
        impatience.cancel()
        if address is None:
            return False
        folders.replace_private(self.address_file, address.encode())
        if self.tried.is_set():
            self._announce(phrase("share.moved", url=address))
        self.tried.set()
        next(filter(_DROPPED.search, process.stdout), None)
        return True

    def _address_in(self, lines: Iterable[str]) -> str | None:
        """It prints the address before it has connected, which it may never do."""
        address, self.last_words = None, ""
        for line in lines:
            if found := _ADDRESS.search(line):
                address = found[1]
            elif address and _CONNECTED.search(line):
                return address
            elif line.strip() and " INF " not in line:
                self.last_words = line.strip()[-300:]
        return None
