"""Players who cannot reach the server play through a GM's browser, as safely and exactly as those who can.

Opening a page is most of what a test costs, so each journey has several acts.
"""

import json
from base64 import urlsafe_b64decode

import pytest
from playwright.sync_api import Error, expect

from fistful import __version__
from tests.browser.foundry import GAMEMASTER, HOSTED, PLAYER
from tests.browser.game import api, cards, click, eventually, failures, goes, light, told
from tests.browser.proxy import Proxy
from tests.browser.test_sheet_buttons import open_sheet, system_rolls

HEAR = "() => { globalThis.heard = []; Hooks.on('fistful.event', (event) => heard.push(event.seq)); }"
STRIKE = "(strike) => { globalThis.answer = game.modules.get('fistful').api.command('attack', {strikes: [strike]}); }"
SET_VERSION = "(version) => { game.modules.get('fistful').version = version; }"
MISTAKE_THE_SENDER = """() => {
    const { emit } = game.socket;
    game.socket.emit = (name, note, options) => emit(name, { ...note, sender: game.user.id }, options);
}"""
# A piece out of turn ends the stream, and the next one is opened with these claims.
OPEN_AGAIN_WITH = """(claims) => {
    const { emit } = game.socket;
    Object.assign(globalThis, { claims, spoiled: false });
    game.socket.emit = (name, note, options) => {
        const changes = note.kind === "open" ? globalThis.claims : spoiled ? {} : { number: -1 };
        spoiled = true;
        emit(name, { ...note, ...changes }, options);
    };
}"""


@pytest.fixture
def game(new_game):
    return new_game(**HOSTED)


def notes(seat, kind=None):
    """What has come to this page on the module's socket."""
    frames = [json.loads(frame) for frame in seat.received()[seat.origin] if '"op": "emit"' in frame]
    sent = [frame["data"] for frame in frames if isinstance(frame["data"], dict)]
    return [note for note in sent if kind in (None, note.get("kind"))]


def post(seat, **note):
    """As someone would from the browser's console."""
    seat.run("(note) => game.socket.emit('module.fistful', note)", {"tab": "forged"} | note)


def rights(seat):
    return seat.run("game.modules.get('fistful').api.query('browsers').then(() => 'gm', (error) => error.code)")


def hears_each_event_once(game, seat, since):
    """The log is read anew each time, since the scribe may still be adding to it."""

    def difference():
        heard, logged = [seq for seq in seat.run("heard") if seq >= since], list(range(since, game.state().seq + 1))
        return heard != logged and {"heard": heard, "logged": logged}

    eventually(difference, False)


def struck_once_and_missed_nothing(game, seat, attacks):
    answer = seat.run("answer")
    assert (answer["strikes"][0]["damage"], game.count("attack")) == (4, attacks)
    hears_each_event_once(game, seat, answer["seq"])
    expect(cards(seat)).to_have_count(attacks)


def strikes_unanswered(game, seat, attacker, target, hp):
    """The strike lands, and the page hears nothing more until it is told to."""
    game.server.load_dice(12, 5)
    seat.hear_modules(False)
    seat.run(STRIKE, {"attacker": attacker.actor.uuid, "target": target.uuid})
    game.hp_becomes(target, hp)


@pytest.mark.wiretap
def test_who_is_relayed_and_with_which_rights(game):
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin", name="Gorbag", hidden=True)
    storage = game.pairing()
    ann = game.foundry.join(game.ann)
    expect(ann.page.locator("#fistful-light")).to_have_text("Fistful: no GM online")
    game.aim(ann, bob, bob)
    assert api(ann, "attack") is None
    # The light gives a notice of its own at about the same time.
    (refusal,) = [it["text"] for it in ann.notifications if it["text"].startswith("Your attack was not made")]
    assert "no GM is online" in refusal

    gm = nobody_is_relayed_to_a_server_that_is_too_old(game, ann, storage)
    goes(ann, "relayed")
    assert failures(ann, "Test connection") == failures(ann, "Self-check") == []
    a_revoked_player_stays_out_until_readmitted(game, gm, ann)
    a_promoted_player_has_a_gms_view_only_until_demoted(game, gm, ann, goblin, bob)

    # Her browser never tried its own 127.0.0.1, and no secret passed through Foundry.
    assert (list(ann.received()), ann.network_errors) == ([ann.origin], [])
    held = [one for seat in (gm, ann) for one in json.loads(json.loads(seat.storage()["fistful.secrets"])).values()]
    passed = gm.received_from(gm.origin) + ann.received_from(ann.origin)
    assert [secret for secret in held if secret in passed] == []


def nobody_is_relayed_to_a_server_that_is_too_old(game, ann, storage):
    # With no address, the GM's page waits while its module is made newer.
    game.foundry.set_setting("fistful.address", "")
    gm = game.foundry.join(game.foundry.gm, storage=storage, allows_loopback=True)
    gm.run(SET_VERSION, "99.0.0")
    game.foundry.set_setting("fistful.address", game.address)
    told(gm, "Update the server")
    assert ["Update the server" in line for line in failures(gm, "Test connection", game.address)] == [True]
    expect(ann.page.locator("#fistful-light")).to_have_text("Fistful: GM not connected")
    post(ann, kind="open", host=notes(ann, "call")[-1]["tab"], stream="eager", fingerprint="any", since=0)
    eventually(lambda: {note["kind"] for note in notes(ann)}, {"call", "withdraw"})
    assert game.count("set_roster") == 0
    gm.run(SET_VERSION, __version__)
    return gm


def a_revoked_player_stays_out_until_readmitted(game, gm, ann):
    settings = gm.page.locator("#fistful-setup")
    click(settings, "Players")
    line = gm.page.locator("#fistful-players li", has_text="Ann")
    expect(line).to_contain_text("Connected through Gamemaster's browser")
    click(line, "Revoke")
    light(ann, "refused")
    ann.reload()
    light(ann, "refused")
    click(line, "Readmit")
    goes(ann, "relayed")
    for window in (gm.page.locator("#fistful-players"), settings):
        click(window, "Close Window")


def a_promoted_player_has_a_gms_view_only_until_demoted(game, gm, ann, goblin, bob):
    game.attack(gm, goblin, bob, 12, 6)
    game.ann.update({"role": GAMEMASTER}, by=game.foundry.gm)
    question = gm.page.locator("dialog", has_text="Ann is a GM in Foundry")
    expect(question).to_be_visible()
    eventually(lambda: rights(ann), "gm_only")
    assert "Gorbag" not in game.heard_by(ann)
    question.get_by_text("Yes").click()
    expect(cards(ann)).to_contain_text("Gorbag → Bob")
    assert rights(ann) == "gm"

    game.ann.update({"role": PLAYER}, by=game.foundry.gm)
    expect(cards(ann)).to_contain_text("Something unseen → Bob")
    heard = len(game.heard_by(ann))
    game.attack(gm, goblin, bob, 12, 6)
    expect(cards(ann)).to_contain_text(["Something unseen → Bob"] * 2)
    assert (rights(ann), "Gorbag" in game.heard_by(ann)[heard:]) == ("gm_only", False)


@pytest.mark.wiretap
def test_whatever_becomes_of_the_gms_tab_a_strike_happens_once(game):
    bob, thief = game.token("bob", owner=game.ann), game.token("thief", owner=game.ann)
    goblin, cora = game.token("goblin", hp=30), game.foundry.add_user("Cora", role=GAMEMASTER)
    # Now, since pairing makes every open page connect again.
    coras_browser, gms_browser = game.pairing(cora), game.pairing()
    other_tab = game.foundry.join(game.ann)
    other_tab.page.clock.install()
    gm, ann = game.join(game.foundry.gm, storage=gms_browser, allows_loopback=True), game.foundry.new_tab(other_tab)
    goes(ann, "relayed")
    goes(other_tab, "relayed")
    ann.run(HEAR)

    # An answer and an event are lost on Foundry's socket, and the next message shows the gap.
    strikes_unanswered(game, ann, bob, goblin, 26)
    ann.hear_modules(True)
    game.attack(gm, goblin, bob, 12, 6)
    game.hp_becomes(bob, 12)
    struck_once_and_missed_nothing(game, ann, 2)
    for seat in (ann, other_tab):
        expect(cards(seat).last).to_contain_text("12 of 14 hit points left")
    other_tab.close()

    # The GM leaves before an answer arrives. It and a click on a sheet wait for the next GM.
    strikes_unanswered(game, ann, bob, goblin, 22)
    gm.close()
    ann.hear_modules(True)
    light(ann, "offline")
    sheet = open_sheet(ann, thief)
    game.aim(ann, [], goblin, 19, 3)
    click(sheet, "Short sword")
    ann.page.clock.run_for(4000)
    first = game.foundry.join(cora, storage=coras_browser, allows_loopback=True)
    game.hp_becomes(goblin, 20)
    struck_once_and_missed_nothing(game, ann, 4)
    expect(cards(ann).last).to_contain_text("Thief → Goblin")
    expect(ann.page.locator("#fistful-light")).to_have_attribute("title", "Connected through Cora's browser.")
    assert (system_rolls(game), [each for each in ann.notifications if each["type"] != "info"]) == ([], [])

    # Another tab takes over from one that has fallen silent.
    offered = {note["tab"] for note in notes(ann, "offer")}
    second = game.foundry.new_tab(first)
    eventually(lambda: len({note["tab"] for note in notes(ann, "offer")} - offered), 1)
    first.hear_modules(False)
    game.server.load_dice(12, 5)
    ann.run(STRIKE, {"attacker": bob.actor.uuid, "target": goblin.uuid})
    ann.page.clock.run_for(12_000)
    struck_once_and_missed_nothing(game, ann, 5)
    hears_each_event_once(game, ann, ann.run("heard")[0])
    first.close()

    players_follow_a_new_address_without_waiting_for_a_silence(game, second, ann)
    game.attack(ann, bob, goblin, 12, 5)
    game.hp_becomes(goblin, 12)

    # With every GM gone for good, the game system rolls.
    second.close()
    light(ann, "offline")
    click(sheet, "Short sword")
    ann.tool("fistful-attack").click()
    ann.page.clock.run_for(31_000)
    told(ann, "not the house rule. Fistful cannot roll: you play through a GM's browser, and no GM is online")
    eventually(lambda: system_rolls(game), ["The system rolls Short sword"])
    assert game.count("attack") == 6
    # Fistful's own button has no such way out, and says so until it is read.
    told(ann, "Your attack was not made")
    ann.page.clock.run_for(10_000)
    expect(ann.page.locator("#notifications li")).to_contain_text(["Your attack was not made"])
    assert sum("not made" in each["text"] for each in ann.notifications) == 1


def players_follow_a_new_address_without_waiting_for_a_silence(game, gm, ann):
    # With no heartbeat, only the GM's word can end a line that was opened just as the GM's own went down.
    ann.run("() => { globalThis.setInterval = () => 0; }")
    settings, address = game.settings(gm), game.address.replace("127.0.0.1", "localhost")
    settings.get_by_label("Server address").fill(address)
    click(settings, "Save")
    eventually(lambda: len(game.ann.get("flags.fistful.fingerprints")), 2)
    goes(ann, "relayed")


def test_a_direct_player_who_drops_before_the_reply_strikes_once_with_a_gm_to_go_through_or_none(new_game):
    game = new_game()
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin", hp=20)

    def drops_after_striking(attacks):
        game.server.load_dice(12, 5)
        proxy.deaf.add("ann.test")
        ann.run(STRIKE, {"attacker": bob.actor.uuid, "target": goblin.uuid})
        eventually(lambda: game.count("attack"), attacks)
        proxy.cut("ann.test")

    with Proxy(game.server.port) as proxy:
        game.address = proxy.url
        gm, ann = game.paired_gm(), game.join(game.ann, host="ann.test")
        goes(ann, "direct")
        ann.run(HEAR)
        ann.hear_modules(False)
        drops_after_striking(1)
        light(ann, "offline")
        game.attack(gm, goblin, bob, 12, 6)
        game.hp_becomes(bob, 12)
        ann.hear_modules(True)
        goes(ann, "relayed")
        struck_once_and_missed_nothing(game, ann, 2)

        proxy.mend("ann.test")
        game.attack(gm, goblin, bob, 12, 6)
        game.hp_becomes(bob, 10)
        goes(ann, "direct")
        struck_once_and_missed_nothing(game, ann, 3)
        # She is one browser to the server, whichever way she comes.
        assert [one["user"] for one in api(gm, "query", "browsers")["browsers"]].count(game.ann.id) == 1

        gm.close()
        drops_after_striking(4)
        expect(ann.page.locator("#fistful-light")).to_have_text("Fistful: offline, and no GM")
        proxy.mend("ann.test")
        struck_once_and_missed_nothing(game, ann, 4)
        goes(ann, "direct")
        a_click_that_was_given_up_on_is_answered_once_the_server_is_back(game, ann, proxy, drops_after_striking)


def a_click_that_was_given_up_on_is_answered_once_the_server_is_back(game, ann, proxy, drops_after_striking):
    def gives_up():
        light(ann, "offline")
        ann.run("() => { globalThis.answer = answer.catch((error) => error.code); }")
        ann.page.clock.fast_forward(61_000)
        assert ann.run("answer") == "givenUp"
        proxy.mend("ann.test")
        ann.page.clock.fast_forward(3000)

    ann.page.clock.install()
    drops_after_striking(5)
    gives_up()
    told(ann, "Your attack that got no answer was made")

    # This one never leaves her computer.
    ann.run("""() => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) { if (!String(text).includes('["command"')) send.call(this, text); };
    }""")
    ann.run(STRIKE, {"attacker": "any", "target": "other"})
    proxy.cut("ann.test")
    gives_up()
    told(ann, "Your attack that got no answer was not made")
    ann.page.clock.fast_forward(10_000)
    expect(ann.page.locator("#notifications")).to_contain_text("was not made")
    assert game.count("attack") == 5


@pytest.mark.wiretap
def test_where_everyone_overhears_everything_nothing_private_can_be_read_and_a_forger_gets_nowhere(new_game):
    game = new_game(host="table.lan", honors_recipients=False)
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin", name="Gorbag", hidden=True)
    gm, ben, ann = game.paired_gm(), game.join(game.foundry.add_user("Ben")), game.join(game.ann)
    game.hp_becomes(goblin, 7)
    assert ann.run("'subtle' in crypto") is False

    before = len(notes(ben, "piece"))
    api(ann, "query", "weapons", {"combatant": bob.actor.uuid})
    game.server.load_dice(1)
    strike = {"attacker": bob.actor.uuid, "target": bob.actor.uuid, "modifiers": [{"label": "Poisoned", "attack": 1}]}
    answer = api(ann, "command", "attack", {"strikes": [strike], "visibility": "self"})
    assert "Poisoned" in json.dumps(answer["card"])
    eventually(lambda: len([note for note in notes(ben, "piece")[before:] if note["to"] == game.ann.id]) > 2, True)
    assert (overhears(ben, "Poisoned"), overhears(ben, bob.actor.uuid)) == (False, False)
    forging_anothers_id_or_a_gms_answer_gets_nowhere(game, gm, ben, ann, bob)

    ben.user.update({"role": GAMEMASTER}, by=game.foundry.gm)
    gm.page.locator("dialog", has_text="Ben is a GM in Foundry").get_by_text("Yes").click()
    eventually(lambda: rights(ben), "gm")
    game.attack(gm, goblin, bob, 12, 6)
    expect(cards(ben).last).to_contain_text("Gorbag → Bob")
    expect(cards(ann).last).to_contain_text("Something unseen → Bob")
    assert (overhears(ann, "Gorbag"), ben.network_errors) == (False, [])
    ben.close()

    gm.run(MISTAKE_THE_SENDER)
    assert ["who sent it" in line for line in failures(ann, "Self-check")] == [True]
    gm.close()
    expect(ann.page.locator("#fistful-setup")).to_contain_text("no GM is online")
    assert '"host": "forged"' not in ben.received_from(ben.origin)


def overhears(seat, words):
    """Whether they are in anyone's notes, as they are or in Base64."""
    texts = [note.get("text", "") for note in notes(seat)]
    return words in json.dumps(notes(seat)) or any(words.encode() in urlsafe_b64decode(f"{text}==") for text in texts)


def forging_anothers_id_or_a_gms_answer_gets_nowhere(game, gm, ben, ann, bob):
    opening = notes(ben, "open")[-1]
    claims = {"user": game.ann.id, "sender": game.ann.id, "as": game.ann.id}

    def pieces(stream):
        return [note for note in notes(ben, "piece") if note["stream"] == stream]

    # Taken for hers or the GM's, either would end her stream.
    for to, sender in ((gm.user, ann.user), (ann.user, gm.user)):
        for kind in ("piece", "end"):
            post(
                ben, kind=kind, to=to.id, stream=opening["stream"], number=0, text="", user=sender.id, sender=sender.id
            )
    # An answer that repeated these would be so long that Foundry would hang up on the GM.
    post(ben, kind="open", host=opening["host"], stream="x" * 999_900, fingerprint="x")
    post(ben, kind="shout", id="x" * 999_950)
    post(ben, **opening | claims | {"stream": "nameless", "fingerprint": None})
    post(ben, kind="withdraw", tab=opening["host"])
    post(ben, kind="offer")
    ben.run("() => [null, 7, {}, {kind: 'open', tab: 1}].forEach((junk) => game.socket.emit('module.fistful', junk))")

    ben.run(OPEN_AGAIN_WITH, claims | {"fingerprint": opening["fingerprint"]})
    ben.run("void game.modules.get('fistful').api.query('state').catch(() => null)")
    light(ben, "waiting")
    ben.run("(claims) => { globalThis.claims = claims; }", claims)
    goes(ben, "relayed")
    with pytest.raises(Error, match="You do not own Bob"):
        api(ben, "command", "attack", {"strikes": [{"attacker": bob.actor.uuid, "target": bob.actor.uuid}]})

    assert (pieces("nameless"), game.count("attack")) == ([], 1)
    assert api(ann, "query", "state")["ok"]
    assert notes(ben, "open")[-1] == opening
