"""What simulated fights leave out, written up. It goes before any figure."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from fistful.lab.document import Finding, Findings, Section
from fistful.lab.simulate.not_counted import NotCounted
from fistful.lab.simulate.simulation import Simulation
from fistful.lab.wording import listed
from fistful.rules.titles import rule_title


def not_counted_sections(simulations: Iterable[Simulation]) -> list[Section]:
    """One, or none if nothing is left out."""
    items = _findings(simulations)
    return [Section("Not counted", [Findings(items)])] if items else []


def not_counted_beside(first: Simulation, *others: Simulation) -> list[Section]:
    """What the others leave out besides. It has no buttons, since those change only the first."""
    known = {(it.creature, it.what) for it in first.not_counted}
    items = _findings(
        replace(one, not_counted=[it for it in one.not_counted if (it.creature, it.what) not in known])
        for one in (first, *others)
    )
    plain = [Finding(it.text, it.warning) for it in items]
    return [Section("Not counted under the other rules", [Findings(plain)])] if plain else []


def _findings(simulations: Iterable[Simulation]) -> list[Finding]:
    """What only some of the rules leave out says which."""
    fought = [(rule_title(it.rule), it.not_counted) for it in simulations if it.odds]
    under: dict[NotCounted, dict[str, None]] = {}
    for title, left_out in fought:
        for it in left_out:
            under.setdefault(it, {})[title] = None
    alike: dict[str, list[NotCounted]] = {}
    for it, titles in under.items():
        alike.setdefault("" if len(titles) == len(dict(fought)) else f" (under {listed(titles)})", []).append(it)
    items = [replace(it, text=it.text + rules) for rules, left_out in alike.items() for it in _worded(left_out)]
    return sorted(items, key=lambda it: not it.warning)


def _worded(left_out: Iterable[NotCounted]) -> Iterator[Finding]:
    by_add_on: dict[tuple[str, str], list[str]] = {}
    by_creature: dict[str, list[str]] = {}
    for it in left_out:
        if it.toggle:
            yield Finding(f"{it.what}, which nobody ticked", toggle=it.toggle, button="Tick for the party")
        elif it.add_on:
            by_add_on.setdefault((it.what, it.add_on), []).append(f"{it.creature}'s")
        else:
            by_creature.setdefault(it.creature, []).append(it.what)
    for (what, add_on), whose in by_add_on.items():
        yield Finding(f"{listed(whose)} {what}", True, add_on, button="Count it")
    # Unlike `listed`, this is never cut short: the last may be the one that kills the party.
    yield from (Finding(f"{creature}: {', '.join(things)}", True) for creature, things in by_creature.items())
