"""A wheel, and an install from a git URL, each serve the page away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.servers import Server

ROOT = Path(__file__).parent.parent.parent
UV = os.environ.get("TIRADA_UV") or shutil.which("uv")

pytestmark = pytest.mark.skipif(UV is None, reason="uv is not on PATH: use ./scripts/test")


def uv(*arguments, cwd):
    result = subprocess.run([UV, "--quiet", *arguments], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_a_table(source, tmp_path, monkeypatch):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, cwd=ROOT)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"tirada @ git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    locked = tmp_path / "locked.txt"
    uv("export", "--frozen", "--no-hashes", "--no-emit-project", "--output-file", locked, cwd=ROOT)
    uv("venv", "--python", sys.executable, "venv", cwd=tmp_path)
    uv("pip", "install", "--python", "venv", "--constraints", locked, package, cwd=tmp_path)

    # Only the new environment is on PATH, so there is no Node.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tests.support.servers.TIRADA", tmp_path / "venv/bin/tirada")
    monkeypatch.setattr("tests.support.servers._ENVIRONMENT", {"PATH": str(tmp_path / "venv/bin")})
    server = Server(tmp_path / "data").start()
    try:
        with httpx.Client(base_url=server.url, follow_redirects=True, trust_env=False) as client:
            client.post(server.owner_link, data={"name": "Marta", "password": "a long password"})
            page = client.post("/", data={"name": "La cripta", "game": "werewolf"})
            assets = re.findall(
                r'(?:src|href)="(/[^"]+\.(?:js|css))"', page.raise_for_status().text
            )
            assert "La cripta" in page.text and len(assets) > 2
            assert {client.get(asset).status_code for asset in assets} == {200}
    finally:
        server.stop()
