"""Writing to the terminal. Users' text stays text: no markup, and no control characters."""

import sys
import unicodedata
from pathlib import Path

from msgspec import json
from rich.console import Console
from rich.table import Table
from rich.text import Text

console = Console(markup=False, highlight=False, emoji=False)


def safe(value: object, style: str = "") -> Text:
    return Text("".join("?" if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(value)), style)


def say(value: object = "", style: str = "") -> None:
    """One line, never broken, so that addresses and commands in it can be copied."""
    console.print(safe(value, style), soft_wrap=True)


def complain(message: str) -> None:
    print("\n".join(safe(line).plain for line in message.split("\n")), file=sys.stderr)


def path_text(path: Path) -> str:
    """A file's name may hold bytes that are not text, which JSON cannot carry."""
    return str(path).encode(errors="replace").decode()


def print_json(value: object) -> None:
    # As bytes, so that it is UTF-8 whatever the console's code page.
    sys.stdout.buffer.write(json.encode(value) + b"\n")


def table(*headers: str) -> Table:
    return Table(*headers, box=None, pad_edge=False, header_style="bold", show_header=any(headers))
