"""A throwaway PostgreSQL cluster on a spare loopback port."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from tests.support.servers import spare_port


def _binaries():
    on_path = shutil.which("pg_ctl")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    found = on_path or (debian and debian[-1])
    return Path(found).parent if found else None


def missing_postgres():
    """Why PostgreSQL cannot be tested here, if it cannot."""
    if _binaries() is None:
        return "PostgreSQL is not installed (on Debian: apt install postgresql)"
    if find_spec("psycopg") is None:
        return "psycopg is not installed (uv sync --all-extras)"
    return None


class Postgres:
    def __enter__(self):
        self.port = spare_port()
        self._names = count()
        # Not under pytest's own folder, which the postgres user may not enter.
        self._folder = Path(tempfile.mkdtemp(prefix="tirada-postgres-"))
        if os.geteuid() == 0:
            shutil.chown(self._folder, "postgres")
        self._run("initdb", "-U", "tirada", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder}"
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", self._folder / "log")

    def stop(self):
        """As a crash would: with no goodbye to clients and no checkpoint."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def url(self, name):
        return f"postgresql://tirada@127.0.0.1:{self.port}/{name}"

    @contextmanager
    def new_database(self):
        name = f"tirada_{next(self._names)}"
        self._execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _execute(self, sql):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def _run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        as_user = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
        command = [*as_user, _binaries() / program, "-D", self._folder / "data", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
