"""What the page has uploaded and made, held in memory under names that cannot be guessed."""

import secrets
import threading
from collections import OrderedDict
from typing import TypeVar

from werkzeug.exceptions import Gone

T = TypeVar("T")


class Store:
    """Past its bounds, what was used longest ago is forgotten."""

    def __init__(self, most_bytes: int, most_items: int) -> None:
        self._most_bytes, self._most_items = most_bytes, most_items
        self._items: OrderedDict[str, tuple[object, int]] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, item: object, size: int, key: str | None = None) -> str:
        key = key or secrets.token_urlsafe(18)
        with self._lock:
            self._items[key] = item, size
            self._items.move_to_end(key)
            while len(self._items) > 1 and (
                len(self._items) > self._most_items or sum(size for _, size in self._items.values()) > self._most_bytes
            ):
                self._items.popitem(last=False)
        return key

    def get(self, key: object, kind: type[T]) -> T:
        with self._lock:
            item = self._items.get(key, (None, 0))[0] if isinstance(key, str) else None
            if not isinstance(item, kind):
                raise Gone("That is no longer in memory. Load the data and run again.")
            self._items.move_to_end(str(key))
        return item
