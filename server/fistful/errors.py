"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Bad input or a forbidden act. `code` is for programs; `message` names the cause and the fix."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def to_json(self) -> dict[str, object]:
        return {"code": self.code, "message": self.message, **self.details}

    def __str__(self) -> str:
        return self.message


def quoted(value: object) -> str:
    """A user's value, short and printable enough to repeat in a message."""
    text = "".join(letter if letter.isprintable() else "?" for letter in str(value)[:81])
    return f'"{text[:80]}…"' if len(text) > 80 else f'"{text}"'


def suggest(typed: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, then all of them."""
    names = list(valid)
    nearest = get_close_matches(typed[:80].lower(), names, n=1)
    guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return f"{guess}Choose from: {', '.join(names)}."
