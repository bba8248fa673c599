"""Putting changed rows on a card, and changing what they did."""

from typing import Any

from msgspec.structs import replace

from fistful.table.combat.other_cards import other_cards
from fistful.table.combat.outdated import with_outdated
from fistful.table.combat.rewind import Rewind
from fistful.table.context import Context
from fistful.table.events import Action, Amendment, AmendmentKind, Patch, Row
from fistful.table.ledger import Track, applied, landing, landings, signed_amount


class Revision:
    """One correction to one card."""

    def __init__(self, context: Context, card: Action) -> None:
        self._context, self._card = context, card
        self.rows = list(card.rows)
        self._amendments: dict[int, Amendment | None] = {}

    def put(self, place: int, row: Row, kind: AmendmentKind | None = None, **details: Any) -> None:
        """With no `kind`, it is a new row, at the end or in place of one that is undone."""
        self.rows[place : place + 1] = [row]
        self._amendments[place] = None
        if kind:
            old = self._card.rows[place]
            self._amendments[place] = Amendment(kind, self._context.sender_name, old.amount, row.amount, **details)

    def patch(self) -> Patch:
        context, card, rows, rewind = self._context, self._card, self.rows, Rewind(self._context)
        self._undo_orphans()
        for place, amendment in self._amendments.items():
            rows[place] = self._land(rewind, place, card.rows[place] if amendment else None, rows[place])
        rewind.run()
        for place, amendment in self._amendments.items():
            if amendment:
                old = card.rows[place]
                moves = signed_amount(old) != (0 if amendment.old_target else signed_amount(rows[place]))
                amendment = replace(amendment, overtaken=rewind.overtaken(old), gone=moves and rewind.gone(old, place))
                rows[place] = rows[place].becoming(amendments=(*old.aftermath.amendments, amendment))
        corrected = replace(card, rows=rewind.with_what_they_left(replace(card, rows=tuple(rows)), self._amendments))
        corrected, *revised = with_outdated(context, card, [corrected, *other_cards(context, rewind, card, corrected)])
        return Patch(action=corrected, revised=tuple(revised), changes=rewind.changes, tallies=rewind.tallies)

    def _undo_orphans(self) -> None:
        """A strike at the next enemy goes with the swing that gave it, unless only that one's damage was changed."""
        for place, row in enumerate(self._card.rows):
            cause = row.asked.cause
            if not cause or place in self._amendments or row.aftermath.status == "undone":
                continue
            if not (amendment := self._amendments.get(cause.strike)) or amendment.kind in ("set_damage", "confirm"):
                continue
            first = self.rows[cause.strike]
            gave = any(it.number == cause.swing and cause.step in it.steps for it in first.rolled.made)
            if amendment.kind in ("undo", "retarget") or not gave:
                self.put(place, row.becoming(status="undone"), "undo")

    def _land(self, rewind: Rewind, place: int, old: Row | None, new: Row) -> Row:
        """What the row changed before, it changes in its old place in that chain. The rest lands now."""
        if old:
            kept = landings(new).keys() & map(Track.of, applied(new))
            for track, at in [it for it in landings(old).items() if it[0] not in kept]:
                rewind.add(old.asked.participant(track.who), at, place, track.counter, None)
        new = landing(new, self._context.seq)
        times = landings(new)
        for it in applied(new):
            rewind.add(new.asked.participant(it.who), times[Track.of(it)], place, it.counter, it)
        return new
