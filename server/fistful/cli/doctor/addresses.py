"""What two addresses say by themselves about who can connect."""

import re
from collections.abc import Iterator
from enum import IntEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

from fistful.cli.doctor.finding import Finding

_HOME_NAMES = (".local", ".lan", ".home.arpa", ".internal")


class Reach(IntEnum):
    COMPUTER = 0
    NETWORK = 1
    ANYWHERE = 2


_WORKS_ONLY = {Reach.COMPUTER: "on the server's own computer", Reach.NETWORK: "inside the server's own network"}


def foundry_root(address: str) -> str:
    """People copy the address from a page that is open."""
    parts = urlsplit(address)
    return parts._replace(path=re.sub(r"/(game|join|setup|auth|players)$", "", parts.path)).geturl()


def reach(address: str) -> Reach:
    host = (urlsplit(address).hostname or "").rstrip(".")
    try:
        number = ip_address(host)
    except ValueError:
        if host == "localhost" or host.endswith(".localhost"):
            return Reach.COMPUTER
        return Reach.NETWORK if "." not in host or host.endswith(_HOME_NAMES) else Reach.ANYWHERE
    if number.is_loopback or number.is_unspecified:
        return Reach.COMPUTER
    return Reach.ANYWHERE if number.is_global else Reach.NETWORK


def judge_addresses(address: str, foundry: str | None) -> Iterator[Finding]:
    ours, theirs = reach(address), reach(foundry) if foundry else Reach.COMPUTER
    on_https = foundry is not None and foundry.startswith("https:")
    # Browsers let an https page open http on their own computer, and nowhere else.
    if on_https and address.startswith("http:") and max(ours, theirs) > Reach.COMPUTER:
        yield Finding(
            "problem",
            "mixed_content",
            "Foundry is on https and Fistful is on http. Browsers block that as mixed content.",
            "Put Fistful behind an https proxy such as Caddy, and use that address. docs/setup.md shows how.",
        )
    if foundry and ours < theirs:
        host = urlsplit(foundry).hostname or ""
        beside = f"http://{f'[{host}]' if ':' in host else host}:{urlsplit(address).port or 80}"
        yield Finding(
            "problem",
            "gm_only",
            f"{address} works only {_WORKS_ONLY[ours]}, but players open Foundry from farther away.",
            "Use an https address that players can reach."
            if on_https
            else f"Start the server with --host 0.0.0.0, and open its port as you did Foundry's. "
            f"If both run on one computer, the Server address is {beside}",
        )
    elif ours == Reach.COMPUTER:
        yield Finding(
            "note",
            "gm_only",
            f"{address} works only {_WORKS_ONLY[ours]}. Players on other computers need another address.",
            "To check theirs: fistful doctor SERVER_ADDRESS --foundry THE_ADDRESS_THAT_PLAYERS_OPEN",
        )
    elif foundry is None:
        yield Finding(
            "note",
            "foundry_unchecked",
            "Mixed content and the module's version were not checked.",
            "Add --foundry and the address at which players open Foundry.",
        )
