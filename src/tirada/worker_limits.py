"""For a process that does heavy work on what a member sent."""

import logging
import os
import signal
import sys

_MOST_MEMORY = 1 << 30


def keep_out_of_the_way() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the process that started it
    if sys.platform != "win32":
        import resource

        os.nice(10)
        try:
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
        except (ValueError, OSError) as error:  # macOS has no such limit
            logging.getLogger("tirada.server").warning("A worker's memory has no limit: %s", error)
