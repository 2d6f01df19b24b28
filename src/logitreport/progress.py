"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int, str], None]  # how many are done, of how many, and of what, such as "resample"
