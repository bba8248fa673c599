"""A sweep as tables, as charts and as CSV."""

from collections.abc import Iterator
from contextlib import suppress
from string import ascii_uppercase

from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.document import Block, Document, Paragraph, Section, Table
from fistful.lab.left_out import left_out_of_rule, left_out_of_strike, unticked
from fistful.lab.present import charts
from fistful.lab.present.charts import Cell, Chart
from fistful.lab.present.spreadsheets import as_csv
from fistful.lab.ranges import value_text
from fistful.lab.sweep.measures import FIGHTS, MEASURED
from fistful.lab.sweep.sweep import Point, Series, Sweep
from fistful.lab.wording import listed, number, percent
from fistful.rules.options import Value
from fistful.rules.titles import rule_title

_MOST_REASONS = 5
_MOST_LETTERS = 10


def sweep_charts(sweep: Sweep) -> list[Chart]:
    """With one axis, curves for each measure. With two, a heat map for each measure and rule."""
    return [chart for key in sweep.measures for chart in (_curves if len(sweep.axes) == 1 else _heat_maps)(sweep, key)]


def sweep_document(sweep: Sweep) -> Document:
    sections = [Section(chart.title, _table_alone(chart.table, sweep)) for chart in sweep_charts(sweep)]
    notes: list[Block] = [Paragraph(note, aside=True) for note in sweep_notes(sweep)]
    return Document(sweep_title(sweep), [Section("", notes), *sections] if notes else sections)


def sweep_title(sweep: Sweep) -> str:
    return f"{sweep.strike.attacker.name}'s {sweep.strike.attack.name} at {sweep.strike.target.name}"


def sweep_notes(sweep: Sweep) -> list[str]:
    """What was set aside, left out, simulated or counted in place of damage, and why any figure is missing."""
    notes = list(sweep.notes)
    scored = listed(rule_title(it.rule) for it in sweep.series if it.rule.effect_of(sweep.strike.attack))
    if scored and {"damage", "per_hit", "most"} & set(sweep.measures):
        notes.append(f"Under {scored}, the points of {sweep.strike.attack.effect} are counted in place of damage.")
    notes += dict.fromkeys(note for series in sweep.series for note in _left_out(sweep, series))
    missing: dict[str, list[str]] = {}
    for series in sweep.series:
        for point in series.points:
            if point.reason:
                missing.setdefault(point.reason, []).append(rule_title(series.rule))
    return notes + [f"{listed(rules)}: {reason}" for reason, rules in missing.items()][:_MOST_REASONS]


def sweep_csv(sweep: Sweep) -> str:
    """A row for each point under each rule."""
    rows = [
        [rule_title(it.rule), *(at if type(at) is int else value_text(at) for at in point.at), *point.figures.values()]
        for it in sweep.series
        for point in it.points
    ]
    return as_csv([["rule", *(axis.key for axis in sweep.axes), *sweep.measures], *rows], places=6)


def _left_out(sweep: Sweep, series: Series) -> Iterator[str]:
    rule, strike = series.rule, sweep.strike
    if margins := [point.margin for point in series.points if point.margin is not None]:
        why = f"of {listed(rule.remembering)}" if rule.remembers else "an attack changes as the fight goes on"
        yield (
            f"Because {why}, each duel is simulated {FIGHTS:,} times with the whole rule. "
            f"Its rounds are good to ±{number(max(max(margins), 0.01), 2)}."
        )
    if sweep.measures == ("rounds",):
        yield from unticked(rule, strike.toggles + strike.attacker.toggles)
        return
    # A stat that is lacking is named among the reasons.
    with suppress(Refusal):
        yield from left_out_of_strike(rule, strike)
    yield from left_out_of_rule(rule, strike)


def _table_alone(table: Table, sweep: Sweep) -> list[Block]:
    """A corner that named both axes would crowd a terminal."""
    if len(sweep.axes) == 1:
        return [table]
    across, down = sweep.axes
    return [Paragraph(f"Across: {across.label}", aside=True), replace(table, columns=[down.label, *table.columns[1:]])]


def _curves(sweep: Sweep, key: str) -> Iterator[Chart]:
    (axis,), label = sweep.axes, MEASURED[key].label
    marks = _marks(sweep, 0)
    lines = {rule_title(it.rule): [_cell(marks, point, key) for point in it.points] for it in sweep.series}
    columns = map(axis.word_for, axis.values), *([cell.text for cell in cells] for cells in lines.values())
    rows = list(map(list, zip(*columns, strict=True)))
    only, *others = lines.values()
    highest = 1 if MEASURED[key].is_chance else max(cell.value or 0 for cell in only) or 1
    table = Table([axis.label, *lines], rows, bars=[] if others else [(it.value or 0) / highest for it in only])
    numbers = [value for value in axis.values if type(value) is int]
    places = numbers if len(numbers) == len(axis.values) else range(len(axis.values))
    yield Chart(
        label,
        charts.curves(lines, places, axis.label, label, chances=MEASURED[key].is_chance),
        table,
        list(lines),
        _keys(sweep),
    )


def _heat_maps(sweep: Sweep, key: str) -> Iterator[Chart]:
    across, up = sweep.axes
    grids = [_grid(sweep, series, key) for series in sweep.series]
    # One scale for all, so that a shade means the same under each rule.
    highest = max(cell.value or 0 for grid in grids for row in grid.values() for cell in row)
    for series, grid in zip(sweep.series, grids, strict=True):
        corner = f"{up.label} (down) by {across.label}"
        rows = [[up.word_for(at), *(it.text for it in row)] for at, row in zip(up.values, grid.values(), strict=True)]
        shades = [[round((cell.value or 0) / (highest or 1), 2) for cell in row] for row in grid.values()]
        table = Table([corner, *map(across.word_for, across.values)], rows, shades=shades)
        title = f"{MEASURED[key].label} under {rule_title(series.rule)}"
        yield Chart(title, charts.heat(grid, across.label, up.label, highest), table, keys=_keys(sweep))


def _marks(sweep: Sweep, place: int) -> dict[Value, str]:
    """What a chart writes along an axis. Long labels give way to letters across, and to numerals upward."""
    axis = sweep.axes[place]
    words = {value: axis.word_for(value) for value in axis.values}
    if not axis.dials[0].words or max(map(len, words.values())) <= _MOST_LETTERS or len(words) > len(ascii_uppercase):
        return words
    return {value: f"#{number + 1}" if place else ascii_uppercase[number] for number, value in enumerate(words)}


def _keys(sweep: Sweep) -> list[list[str]]:
    keys = [
        [f"{mark}: {axis.word_for(at)}" for at, mark in _marks(sweep, place).items() if mark != axis.word_for(at)]
        for place, axis in enumerate(sweep.axes)
    ]
    return list(filter(None, keys))


def _grid(sweep: Sweep, series: Series, key: str) -> dict[str, list[Cell]]:
    across, up = _marks(sweep, 0), _marks(sweep, 1)
    grid: dict[str, list[Cell]] = {}
    for point in series.points:
        grid.setdefault(up[point.at[1]], []).append(_cell(across, point, key, brief=True))
    return grid


def _cell(marks: dict[Value, str], point: Point, key: str, brief: bool = False) -> Cell:
    figure, places = point.figures[key], MEASURED[key].places
    value = None if figure is None else float(figure)
    text = (
        percent(figure, 0 if brief else 1)
        if MEASURED[key].is_chance
        else number(value, min(places, 1) if brief else places)
    )
    return Cell(marks[point.at[0]], value, text)
