"""What happens when a signal asks a tool to stop."""

import os
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Iterator

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# For other threads, which may be about to start a program.
IS_STOPPING = threading.Event()


def send(process: int, number: int) -> None:
    with suppress(OSError):
        os.kill(process, number)


def end_descendants(parent: int) -> None:
    """Each is paused first, so that it starts no other meanwhile."""
    for child in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if b"\nPPid:\t%d\n" % parent in Path(f"/proc/{child}/status").read_bytes():
                send(child, signal.SIGSTOP)
                end_descendants(child)
                send(child, signal.SIGTERM)
                send(child, signal.SIGCONT)


def stop(number: int, _: Any) -> None:
    """As an exception, which removes temporary files on its way out."""
    if not IS_STOPPING.is_set():
        IS_STOPPING.set()
        end_descendants(os.getpid())
        sys.exit(128 + number)


def stop_on_signals() -> None:
    """What nohup or a shell has turned off stays off."""
    for number in SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)


@contextmanager
def stop_deferred() -> Iterator[None]:
    """A signal meanwhile takes effect at the end."""
    received: list[int] = []
    handlers = [signal.signal(one, lambda number, _: received.append(number)) for one in SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(SIGNALS, handlers):
            signal.signal(number, handler)
        for arrived in received:
            signal.raise_signal(arrived)
