"""What the scribe has yet to put into Foundry."""

from itertools import islice, takewhile

from msgspec import Struct, json

from fistful.table.access import EVERYONE
from fistful.table.events import Action, Event, Past
from fistful.table.ledger import chain
from fistful.table.state import Combatant, Overrides, SheetHealth, World
from fistful.table.sync.marks import SheetMark, read_mark
from fistful.table.views.cards import Card, asked_on, card_view

_LONGEST_BACKLOG = 10


class Post(Struct, frozen=True):
    """A chat message. Every player receives it, so `card` is None unless everyone may see it.

    With `revises`, it replaces a message that is still there, and never brings back a deleted one.
    `speaker` is the combatant who made all of its strikes, if everyone may know that.
    `asked` are the users to whom a private card gives a choice, and who must so be shown it.
    """

    id: str
    event: int
    user: str
    blind: bool
    card: Card | None
    revises: bool
    speaker: str | None
    asked: tuple[str, ...] = ()


class Write(Struct, frozen=True):
    """Hit points for a sheet that still shows `expects`, once the dice of message `after` have landed."""

    combatant: str
    expects: SheetHealth
    hp: int
    temp: int
    mark: str
    after: str
    # The number to float over the token; 0 if players may not know it.
    floats: int


def posts(event: Event) -> list[Post]:
    """The messages for the cards that an event made or changed."""
    return [_post(action, revises=event.seq != action.seq) for action in event.patch.actions]


def _post(action: Action, revises: bool) -> Post:
    card, (attacker, *others) = card_view(action, EVERYONE), {row.asked.attacker for row in action.rows} or {None}
    speaker = attacker.combatant if card and attacker and not attacker.hidden and not others else None
    asked = () if card else tuple(dict.fromkeys([user for row in action.rows for user in asked_on(action, row)]))
    return Post(action.id, action.seq, action.user, action.visibility == "blind", card, revises, speaker, asked)


def writes(world: World, past: Past, through: int, nonce: str) -> list[Write]:
    """The sheets that need a write, of those whose latest change is no later than event `through`."""
    return [
        _write(key, combatant, combatant.sheet, past, nonce)
        for key, combatant in world.combatants.items()
        if combatant.sheet and combatant.last_change <= through and needs_write(world, key)
    ]


def needs_write(world: World, combatant_id: str) -> bool:
    combatant = world.combatants[combatant_id]
    if combatant.unwritten:
        return True
    sheet, family = combatant.sheet, combatant.figure.family
    if not (sheet and sheet.health) or family in (None, combatant_id):
        return False
    # Only a mark tells whose copy a token is. So a copy needs its own at once, as does one with something to lose.
    mark = read_mark(sheet)
    if mark and mark.combatant != family:
        return mark.combatant != combatant_id or mark.seq < combatant.arrived
    return combatant.on_a_card or world.overrides.get(combatant_id, Overrides()) != Overrides()


def _write(combatant_id: str, combatant: Combatant, sheet: SheetHealth, past: Past, nonce: str) -> Write:
    # An id can pass to another creature, so the mark names an event at which it was this one's.
    event, health = past(max(combatant.last_change, combatant.arrived)), combatant.health
    mark = json.encode(SheetMark(combatant_id, event.id, event.seq, combatant.synced, health, nonce)).decode()
    shown = sheet.health
    floats = health.total - shown.total if shown and _all_public(combatant_id, combatant, past) else 0
    # A mark alone must leave a number below 0 as it was typed.
    hp = sheet.hp if sheet.hp is not None and shown == health else health.hp
    # A correction's new dice go onto the message that it corrects.
    after = event.patch.action.id if event.patch.action else event.id
    return Write(combatant_id, sheet, hp, health.temp, mark, after, floats)


def _all_public(combatant_id: str, combatant: Combatant, past: Past) -> bool:
    """Whether players know of every change that the sheet lacks. A long backlog is not worth floating anyway."""
    unwritten = takewhile(lambda link: link[0] > combatant.synced, chain(combatant_id, combatant, past))
    actions = [past(seq).patch.action for seq, _ in islice(unwritten, _LONGEST_BACKLOG)]
    return 0 < len(actions) < _LONGEST_BACKLOG and all(it and it.visibility == "public" for it in actions)
