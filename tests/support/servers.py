"""A real `tirada serve`, in a process of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

TIRADA = Path(sys.executable).with_name("tirada")
PATIENCE = 60
# Without cached bytecode, each start would take seconds to compile the libraries again.
_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run_tirada(*arguments):
    command = [TIRADA, *map(str, arguments), "--lang", "en"]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE, env=_ENVIRONMENT
    )


def eventually(condition):
    """Wait until it gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Server:
    """After `kill` or `stop`, `start` brings it back on the same port and data."""

    def __init__(self, data, *flags, program=TIRADA, scheme="http"):
        self.data = Path(data)
        self.port = spare_port()
        self.url = f"{scheme}://127.0.0.1:{self.port}"
        self.process = None
        self._program = program
        self._flags = ["--data", data, "--port", self.port, "--lang", "en", *flags]
        self._log = self.data.with_name(f"server-{self.port}.log")

    @property
    def log(self):
        """All that it has printed, in every run."""
        return self._log.read_text()

    @property
    def owner_link(self):
        return re.findall(r"http\S+/setup/\S+", self.log)[-1]

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [self._program, "serve", *map(str, self._flags)],
                stdout=log,
                stderr=log,
                start_new_session=True,
                env=_ENVIRONMENT,
            )
        with httpx.Client(trust_env=False, verify=False) as client:
            eventually(lambda: self._is_ready(client))
        return self

    def kill(self):
        """SIGKILL, for it and its workers."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        """Returns its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def _is_ready(self, client):
        assert self.process.poll() is None, self.log
        try:
            return client.get(f"{self.url}/healthz").status_code == 200
        except httpx.TransportError:
            return False
