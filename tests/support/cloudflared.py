"""A stand-in for `cloudflared`, which prints what a quick tunnel does and carries nothing.

It fails while a file named `offline` is beside it, and SIGUSR1 makes it lose its tunnel.
"""

import os
import secrets
import signal
import sys
from pathlib import Path


def log(level, text):
    print(f"2025-05-01T18:00:00Z {level} {text}", file=sys.stderr, flush=True)


def main(folder):
    assert sys.argv[1] == "tunnel"
    (folder / "pid").write_text(str(os.getpid()))
    (folder / "target").write_text(sys.argv[sys.argv.index("--url") + 1])
    log("INF", "Subject to the terms (https://www.cloudflare.com/website-terms/)")
    log("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    if (folder / "offline").exists():
        sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": EOF')
    dropped = 'Register tunnel error from server side error="Unauthorized: Tunnel not found"'
    signal.signal(signal.SIGUSR1, lambda *_: log("ERR", dropped))
    address = f"https://some-words-{secrets.token_hex(4)}.trycloudflare.com"
    log("INF", f"+{'-' * 92}+")
    for line in ("Your quick Tunnel has been created! Visit it at:", address):
        log("INF", f"|  {line:88}  |")
    log("INF", f"+{'-' * 92}+")
    log("INF", "Registered tunnel connection connIndex=0 location=mad01 protocol=quic")
    log("ERR", f"Request failed connIndex=0 dest={address}/join/the-secret type=http")
    while True:
        signal.pause()


def install(folder):
    """Returns a PATH that holds nothing else, so that the real one is never found."""
    folder.mkdir()
    (program := folder / "cloudflared").write_text(
        f"#!{sys.executable}\n{Path(__file__).read_text()}"
    )
    program.chmod(0o755)
    return str(folder)


if __name__ == "__main__":
    main(Path(__file__).parent)
