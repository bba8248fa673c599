"""`fistful simulate`, `report` and `compare`."""

from collections.abc import Callable

LAB_COMMANDS: tuple[Callable[..., None], ...] = ()
