"""One spelling of a command for cmd.exe, PowerShell and a POSIX shell. Double quotes are all that they share."""

import re
from collections.abc import Sequence

MAX_LENGTH = 8_191  # of a line in cmd.exe
_BARE = re.compile(r"-o|--[a-z-]+|[A-Za-z0-9_][A-Za-z0-9_.=+/-]*")
_ACTIVE_IN_QUOTES = re.compile(
    r"""
    ["“”„]          # ends the quotes; PowerShell takes curly ones for straight
    | [$`]          # PowerShell and POSIX expand these
    | %             # cmd.exe expands a pair, and a batch file drops a single one
    | !(?!=)        # bash and zsh recall an earlier command
    | \\(?=\\|$)    # POSIX halves two backslashes, and a last one would hide the closing quote
    """,
    re.VERBOSE,
)


def command_line(words: Sequence[str]) -> str | None:
    """None if there is no line that all three shells would split into these words."""
    if not all(word and word.isprintable() and not _ACTIVE_IN_QUOTES.search(word) for word in words):
        return None
    line = " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)
    return line if len(line.encode("utf-16-le")) // 2 <= MAX_LENGTH else None
