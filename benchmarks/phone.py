"""How long a table takes to open on a slow phone that has nothing cached."""

import argparse
import json
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.seeding import Story, seed
from tests.support.people import NO_CHROMIUM, Person, launch_chromium
from tests.support.servers import Server
from tirada.server.http.requests import SESSION_COOKIE
from tirada.store.db import engines

TARGET_MS = 2_000
ENTRIES = 1_000
CPU_SLOWDOWN = 4
BYTES_A_SECOND = 1_600_000 / 8
NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": BYTES_A_SECOND,
    "uploadThroughput": BYTES_A_SECOND,
}

# Each time is taken a frame late, by when what was found has been painted.
_STOPWATCH = """
const timeOf = async (hasHappened) => {
  do await new Promise(requestAnimationFrame);
  while (!hasHappened());
  await new Promise(requestAnimationFrame);
  return performance.now();
};
const showsLastPost = () => {
  if (!document.querySelector("#composer")) return false;
  const last = document.querySelector("#log > .post:last-child").getBoundingClientRect();
  return last.bottom <= document.querySelector("#scroller").getBoundingClientRect().bottom;
};
window.times = Promise.all([
  timeOf(showsLastPost),
  timeOf(() => document.querySelector("body[data-connected]")),
]);
"""


def open_once(browser, server, seat):
    """Milliseconds until the newest post is on screen, and until the page is live."""
    phone = Person(browser, "Jugadora")
    phone.context.add_cookies([{"name": SESSION_COOKIE, "value": seat.secret, "url": server.url}])
    phone.page.add_init_script(_STOPWATCH)
    devtools = phone.context.new_cdp_session(phone.page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", NETWORK)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    phone.page.goto(f"{server.url}/t/{seat.table_id}")
    times = phone.connected().page.evaluate("times")
    phone.context.close()
    assert not phone.errors, phone.errors
    return times


def measure(runs):
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch_chromium(playwright) or sys.exit(NO_CHROMIUM)
        data, story = Path(scratch) / "data", Story("cthulhutech").play_until(ENTRIES)
        [seats] = seed(engines.database_url(None, data), data, [story], all_read=True)
        player = next(seat for seat in seats if not seat.is_gm)
        server = Server(data).start()
        try:
            readable, live = zip(
                *(open_once(browser, server, player) for _ in range(runs)), strict=True
            )
        finally:
            server.stop()
    return {
        "readable_ms": round(statistics.median(readable)),
        "slowest_readable_ms": round(max(readable)),
        "live_ms": round(statistics.median(live)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    figures = measure(options.runs)
    if options.json:
        print(json.dumps(figures))
        return
    print(f"Readable in {figures['readable_ms']} ms (median; the target is {TARGET_MS})")
    print(f"The slowest of {options.runs} took {figures['slowest_readable_ms']} ms")
    print(f"Live in {figures['live_ms']} ms (median)")


if __name__ == "__main__":
    main()
