"""How the lab presents anything. The text is final, so the terminal, the page and Foundry only lay it out."""

from msgspec import Struct


class _Block(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class Paragraph(_Block, frozen=True, tag="paragraph"):
    """An `aside` is small print: how a figure was made, or what it leaves out."""

    text: str
    aside: bool = False


class Headline(Struct, frozen=True, omit_defaults=True):
    label: str
    value: str
    note: str = ""


class Headlines(_Block, frozen=True, tag="headlines"):
    items: list[Headline]


class Finding(Struct, frozen=True, omit_defaults=True):
    """A `button` with these words may act on it, as by ticking this bundled `add_on`, or `toggle` for the party."""

    text: str
    warning: bool = False
    add_on: str = ""
    toggle: str = ""
    button: str = ""


class Findings(_Block, frozen=True, tag="findings"):
    items: list[Finding]


class Table(_Block, frozen=True, tag="table"):
    """The first `words` columns hold words and the rest figures. `bars` gives each row a bar from 0 to 1.

    `shades` gives each row's figures a shade from 0 to 1. `shifts` gives each a bar from the middle, from -1 to 1,
    and then how far its margin of error reaches on either side of the bar's end.
    """

    columns: list[str]
    rows: list[list[str]]
    words: int = 1
    bars: list[float] = []
    shades: list[list[float]] = []
    shifts: list[list[tuple[float, ...]]] = []


Block = Paragraph | Headlines | Findings | Table


class Section(Struct, frozen=True):
    """One that opens or closes a document may have a blank heading."""

    heading: str
    blocks: list[Block]


class Document(Struct, frozen=True):
    title: str
    sections: list[Section]
