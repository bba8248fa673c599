"""One creature striking another, with no world around them: the card, and the odds."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from fistful.dice import Dice, Distribution
from fistful.errors import ErrorCode, Refusal
from fistful.lab.document import Block, Finding, Findings, Headline, Headlines, Paragraph, Table
from fistful.lab.heat_map import HeatMap, heat_map
from fistful.lab.present import charts
from fistful.lab.present.charts import Cell, Chart
from fistful.lab.strike_odds import StrikeOdds, drop_words, hit_words, strike_odds
from fistful.lab.wording import number, percent, span
from fistful.rules import Rule, State, Strike, advice, hit_chance
from fistful.rules.chances import track_of
from fistful.rules.rolling import roll_strike
from fistful.rules.standing import Standing
from fistful.rules.titles import rule_title, told_apart, with_variants
from fistful.rules.uncounted import misspelled_traits
from fistful.table.access import ANY_GM
from fistful.table.combat.strikes import Aimed, roll_row
from fistful.table.events import Action, Participant
from fistful.table.state import Health
from fistful.table.views.cards import Card, card_view

_MOST_BARS = 24


class Outlook(Struct, frozen=True):
    summary: list[Block]
    damage: Chart
    hit: Chart
    heat: HeatMap | None


def roll_card(rule: Rule, strike: Strike, dice: Dice) -> tuple[Card, tuple[State, State]]:
    """The card that a GM would see, and how it leaves the two. It has no buttons, so choices go by `take_if`."""
    attacker, target = Participant("attacker", strike.attacker.name, 0), Participant("target", strike.target.name, 0)
    aimed = replace(Aimed.under(rule, attacker, target, strike), ready=rule.ready(strike))
    result = roll_strike(aimed.ready, dice)
    row, left = roll_row(rule, aimed, dice, result.rolls), result.after[1]
    if any(it.who == "target" and it.counter is None for it in row.consequences):
        row = row.becoming(health=Health(left.hp or 0, left.temp), max_hp=strike.target.hp)
    card = card_view(Action(0, "", "", "attack", (row,), title=rule.title), ANY_GM)
    assert card is not None
    return replace(card, corrects=False, rows=(replace(card.rows[0], offers=()),)), result.after


def next_states(rule: Rule, strike: Strike, after: tuple[State, State]) -> tuple[State, State] | None:
    """For another strike, which is a round of its own, as outside a combat. None if either is down."""
    if any(Standing(rule, *it, strike.round).down for it in zip((strike.attacker, strike.target), after, strict=True)):
        return None
    lasting = {key for key, it in rule.counters.items() if it.reset not in ("turn", "round")}
    own, theirs = (replace(it, counters=tuple([one for one in it.counters if one[0] in lasting])) for it in after)
    return own, theirs


def outlook(rule: Rule, strike: Strike, across: str = "", up: str = "", beside: Sequence[Rule] = ()) -> Outlook:
    """The chart of chances has the variants, the rules `beside`, and this one."""
    exact = scored_odds(rule, strike)
    heat = heat_map(rule, strike, across, up)
    damage = _damage_chart(exact.damage, rule.effect_of(strike.attack), _misses(strike))
    return Outlook(summary(rule, strike, exact), damage, _hit_chart(rule, strike, beside), heat)


def scored_odds(rule: Rule, strike: Strike) -> StrikeOdds:
    """An effect does no damage, so the lab shows its points instead."""
    return strike_odds(rule, [strike], track_of(rule, strike))


def summary(rule: Rule, strike: Strike, exact: StrikeOdds) -> list[Block]:
    headlines, mean = [Headline(hit_words(strike), percent(exact.hit))], number(float(exact.mean), 2)
    if effect := rule.effect_of(strike.attack):
        headlines.append(Headline("Mean points", mean, f"of {effect}, and no damage"))
    else:
        headlines.append(Headline("Mean damage", mean))
    if exact.drop or not effect:
        headlines.append(Headline(drop_words([rule], strike), percent(exact.drop)))
    if (harm := exact.damage.at_least(1)) > exact.hit:
        headlines.append(Headline("Does damage", percent(harm), f"{_misses(strike)} included"))
    blocks: list[Block] = [Headlines(headlines)]
    if certainty := advice(strike, exact.hit, rule, by_name=True):
        blocks.append(Findings([Finding(certainty, warning=True, button="Find a repair")]))
    if slips := dict.fromkeys(it for one in (strike.attacker, strike.target) for it in misspelled_traits(rule, one)):
        blocks.append(Findings([Finding(it, warning=True) for it in slips]))
    # A plain hit or miss is in the headline already.
    if len(exact.outcomes) > 2:
        alone = strike.attack.count == 1 and not strike.has_off_hand
        blocks.append(_chances("Outcome" if alone else "Outcome of the first swing", exact.outcomes))
    if exact.steps:
        blocks.append(_chances("Step", exact.steps))
    return blocks + [Paragraph(" ".join(exact.notes), aside=True)] * bool(exact.notes)


def _chances(heading: str, chances: dict[str, Fraction]) -> Table:
    return Table([heading, "Chance"], [[label, percent(chance)] for label, chance in chances.items()])


def _misses(strike: Strike) -> str:
    return "saves" if strike.attack.on_save else "misses"


def _damage_chart(damage: Distribution, effect: str | None, misses: str) -> Chart:
    bands = damage.bands(_MOST_BARS)
    if damage.high <= _MOST_BARS:
        # Totals that cannot come up keep their place, so that the axis is even.
        bands = [
            (value, value, damage.at_least(value) - damage.at_least(value + 1)) for value in range(damage.high + 1)
        ]
    cells = [Cell(span(low, high), float(chance), percent(float(chance)), high > 0) for low, high, chance in bands]
    title, unit = (f"Points of {effect} in one strike", "Points") if effect else ("Damage of one strike", "Damage")
    return Chart(title, charts.columns(cells, f"{unit}, {misses} included", "Chance"), _table(unit, cells))


def _hit_chart(rule: Rule, strike: Strike, beside: Sequence[Rule]) -> Chart:
    cells, rules = [], {(it.id, it.name): it for it in (*with_variants(), *beside, rule)}
    for key, other in zip(rules, told_apart(rules.values()), strict=True):
        chosen = key == (rule.id, rule.name)
        label = rule_title(other)
        if chosen and not other.name and (other.options or other.add_ons):
            label = "With your add-ons" if other.add_ons else "Your house rule"
        try:
            chance = float(hit_chance(other, strike))
        except Refusal as refusal:
            cells.append(Cell(label, None, "lacks stats" if refusal.code == ErrorCode.MISSING_STAT else "no odds"))
        else:
            cells.append(Cell(label, chance, percent(chance, 0), chosen))
    return Chart(f"{hit_words(strike)} under each rule", charts.rows(cells, hit_words(strike)), _table("Rule", cells))


def _table(heading: str, cells: list[Cell]) -> Table:
    return Table([heading, "Chance"], [[cell.label, cell.text] for cell in cells])
