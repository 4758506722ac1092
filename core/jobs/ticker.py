import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, connection


@contextmanager
def every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Repeats the action beside the block, in a thread with its own database connection."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(seconds):
            try:
                action()
            except (DatabaseError, InterfaceError):
                connection.close()  # the next turn tries a new one
        connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
