"""Simulated fights against two independent answers: an exact calculation, and fights rolled die by die."""

from collections import defaultdict
from math import sqrt

import pytest
from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.present.simulation import simulation_document
from fistful.lab.simulate.lineup import Fighter, Lineup, Plan, Tactics
from fistful.lab.simulate.simulation import simulate, try_rule
from fistful.rules import Attack, Rule, StatBlock, Strike, make_rule, odds, variants
from fistful.rules.files import bundled_add_on, with_add_ons
from fistful.rules.stats import DamageKind
from fistful.sheets import read_stats
from tests.lab.playing import always, rule_of, stats
from tests.lab.rolled_fights import disagreements, roll_out
from tests.rules.test_vectors import vector_rule, vectors

EVERY_VARIANT = [variant.id for variant in variants()]
MOVEMENT = Rule("movement")
# Never misses a creature with no move, and always does 2.
CLOCKWORK = StatBlock("Clockwork", 5, move=0, attacks=(Attack("Fist", damage="2"),))


def lineup(party, foes):
    return Lineup(
        *(tuple(Fighter.unhurt(stats(it) if isinstance(it, str) else it) for it in side) for side in (party, foes))
    )


def agrees(share, chance, fights):
    return abs(share - chance) <= 4 * sqrt(max(chance * (1 - chance), 1 / fights) / fights)


def drops_by_round(rule, attacker, target):
    """The exact chance that the target has fallen after each number of the attacker's turns, from 0."""
    damage = odds(rule, Strike(attacker, attacker.attack(), target)).damage.chances()
    left, fallen = {target.hp: 1.0}, [0.0]
    for _ in range(100):
        after = defaultdict(float)
        for hp, chance in left.items():
            for amount, share in damage.items():
                if amount < hp:
                    after[hp - amount] += chance * float(share)
        left = after
        fallen.append(1 - sum(left.values()))
    return fallen


@pytest.mark.parametrize("first", ["party", "foes"])
@pytest.mark.parametrize("variant", EVERY_VARIANT)
def test_a_duel_agrees_with_the_exact_calculation(variant, first):
    rule, fights = Rule(variant), 40_000
    ogre, hero = drops_by_round(rule, stats("hero"), stats("ogre")), drops_by_round(rule, stats("ogre"), stats("hero"))
    early = first == "party"
    wins = {n: (ogre[n] - ogre[n - 1]) * (1 - hero[n - early]) for n in range(1, 101)}
    losses = {n: (hero[n] - hero[n - 1]) * (1 - ogre[n - (not early)]) for n in range(1, 101)}
    found = simulate(rule, lineup(["hero"], ["ogre"]), Plan(fights, 7, Tactics(first=first)))
    assert agrees(found.party_wins, sum(wins.values()), fights)
    assert agrees(found.foe_wins, sum(losses.values()), fights)
    assert all(agrees(found.rounds.get(n, 0), wins[n] + losses[n], fights) for n in range(1, 15))
    assert [creature.down for creature in found.creatures] == [found.foe_wins, found.party_wins]


@pytest.mark.parametrize(
    ("rule", "tactics"),
    [
        *((Rule(variant), Tactics()) for variant in EVERY_VARIANT),
        (make_rule("movement", {"armor": "per_hit"}), Tactics("spread", "foes")),
        (make_rule("wilder", {"ties": "reroll"}), Tactics("spread", "random")),
        (Rule("classic"), Tactics("focus", "random")),
    ],
    ids=lambda it: it.variant if isinstance(it, Rule) else f"{it.targets}-{it.first}",
)
def test_a_group_fight_agrees_with_fights_rolled_by_the_resolver(rule, tactics):
    fight = lineup(["thief", "hero", "bob"], ["goblin", replace(stats("troll"), hp=14), "goblin"])
    assert not disagreements(simulate(rule, fight, Plan(10_000, 5, tactics)), roll_out(rule, fight, tactics, 60))


@pytest.mark.parametrize("case", vectors("fights.jsonl"))
def test_each_known_fight_is_within_its_error(case):
    fight = lineup(*([read_stats(it).stats for it in case[side]] for side in ("party", "foes")))
    found = simulate(vector_rule(case), fight, Plan(40_000))
    for figure in ("party_wins", "mean_rounds"):
        assert getattr(found, figure) == pytest.approx(case[figure]["value"], abs=4 * case[figure]["error"])


def test_whoever_strikes_first_wins_an_even_fight_with_no_dice():
    fight = lineup([CLOCKWORK], [CLOCKWORK])
    first, second, tossed = (
        simulate(MOVEMENT, fight, Plan(4_000, 1, Tactics(first=it))) for it in ("party", "foes", "random")
    )
    assert (first.party_wins, first.rounds, second.party_wins, second.mean_rounds) == (1, {3: 1}, 0, 3)
    assert agrees(tossed.party_wins, 0.5, 4_000)


def test_a_wounded_fighter_starts_wounded():
    found = simulate(MOVEMENT, Lineup((Fighter(CLOCKWORK, 2),), (Fighter.unhurt(CLOCKWORK),)), Plan(10))
    assert (found.foe_wins, found.mean_rounds) == (1, 1)


def test_creatures_that_cannot_hit_each_other_reach_a_stalemate():
    found = simulate(MOVEMENT, lineup(["horse"], ["horse"]), Plan(50))
    assert (found.party_wins, found.foe_wins, found.stalemates, found.mean_rounds, found.rounds) == (0, 0, 1, 100, {})


def test_a_creature_with_no_attacks_only_takes_blows():
    found = simulate(MOVEMENT, lineup([CLOCKWORK], [replace(CLOCKWORK, attacks=(), hp=20)]), Plan(10))
    assert (found.party_wins, found.mean_rounds) == (1, 10)


def test_the_interval_is_wilsons_even_when_one_side_always_wins():
    found = simulate(MOVEMENT, lineup([CLOCKWORK], [CLOCKWORK]), Plan(100))
    assert found.party_wins_interval == pytest.approx((0.9630, 1), abs=1e-4)


def test_a_seed_repeats_and_progress_counts_every_fight():
    fight, done = lineup(["bob", "thief"], ["goblin"] * 30), []
    first = simulate(MOVEMENT, fight, Plan(20_000, 9), done.append)
    assert first == simulate(MOVEMENT, fight, Plan(20_000, 9)) != simulate(MOVEMENT, fight, Plan(20_000, 10))
    assert sum(done) == 20_000 and len(done) > 1


def test_a_rule_that_lacks_stats_names_every_creature_that_lacks_them():
    simulation = try_rule(Rule("wilder"), lineup(["bob", CLOCKWORK], [replace(CLOCKWORK, name="Tin")]), Plan(10))
    assert simulation.odds is None
    assert simulation.reason.startswith('Tin and Clockwork lack stats for it. Tin has no "prowess"')


def test_a_rule_that_lacks_saves_says_whose_before_the_figures_of_another():
    rule = with_add_ons(Rule("classic"), [bundled_add_on("paralysis")])
    fight, plan = lineup([CLOCKWORK, "bob", replace(CLOCKWORK, name="Tin")], ["ghoul"]), Plan(10)
    simulations = [try_rule(it, fight, plan) for it in (rule, Rule("classic"))]
    why, left_out, *_ = simulation_document(fight, plan, simulations, featured=True).sections
    [reason] = why.blocks[0].items
    assert reason.text.startswith("Clockwork and Tin lack") and "no paralysis save" in reason.text
    assert [it.button for it in left_out.blocks[0].items if "paralysis" in it.text] == [""]


def test_what_only_some_rules_leave_out_says_which():
    rules = [with_add_ons(Rule("classic"), [bundled_add_on("paralysis")]), Rule("classic"), MOVEMENT]
    fight, plan = lineup(["bob"], ["ghoul"]), Plan(10)
    simulations = [try_rule(it, fight, plan) for it in rules]
    for featured, heading, button in (
        (True, "Not counted under the other rules", ""),
        (False, "Not counted", "Count it"),
    ):
        sections = {it.heading: it for it in simulation_document(fight, plan, simulations, featured=featured).sections}
        found = [(it.text, it.button) for it in sections[heading].blocks[0].items if "paralysis" in it.text]
        assert found == [("Ghoul's paralysis (under Classic and Movement as defense)", button)]
        assert "Advantage, like any toggle" in sections[""].blocks[0].text


def test_a_side_is_neither_empty_nor_huge():
    with pytest.raises(Refusal, match="The party has nobody who can fight"):
        lineup([], ["goblin"])
    with pytest.raises(Refusal, match="The foes have 201 creatures, and the limit is 200"):
        lineup(["bob"], ["goblin"] * 201)


def test_a_routine_with_two_weapons_has_one_off_hand_swing():
    claws = tuple(Attack(name, damage="2", routine="claws") for name in ("Left", "Right"))
    brawler, rule = replace(CLOCKWORK, two_weapons=True, attacks=claws), MOVEMENT
    # Three swings of 2 leave it 1 hit point, where four would fell it.
    fight = lineup([brawler], [StatBlock("Post", 7, move=0)])
    assert simulate(rule, fight, Plan(20)).rounds == {2: 1.0}
    assert sum(len(rule.ready(strike).swings) for strike in fight.strikes()) == 3


def test_an_area_rolls_its_damage_once_whatever_each_target_resists():
    parts = {"damage_types": ("fire", "cold"), "damage_parts": ("1d2", "1d2")}
    blast = Attack("Blast", damage="1d2+1d2", save="dex", dc=99, on_save="half", area=3, uses=1, **parts)
    post = StatBlock("Post", 4, saves={"dex": 0})
    foes = [post, replace(post, hp=2, immunities=(DamageKind("cold"),)), post, post]
    fight = lineup(foes, [StatBlock("Mage", 1, attacks=(blast,))])
    found = simulate(Rule("classic"), fight, Plan(4_000))
    first, immune, third, beyond, _ = (it.down for it in found.creatures)
    assert (third, beyond, found.someone_drops) == (first, 0, immune)
    assert agrees(first, 1 / 4, 4_000) and agrees(immune, 1 / 2, 4_000)


@pytest.mark.parametrize(("uses", "hp", "round", "chance"), [(0, 1, 1, 0), (2, 2, 2, 1 / 2), (2, 3, None, 0)])
def test_an_attack_with_uses_and_a_recharge_needs_both(uses, hp, round, chance):
    breath = Attack("Breath", damage="1", save="dex", dc=99, on_save="half", uses=uses, recharge=4)
    fight = lineup([StatBlock("Drake", 1, attacks=(breath,))], [StatBlock("Post", hp, saves={"dex": 0})])
    found = simulate(Rule("classic"), fight, Plan(1_000))
    assert agrees(found.rounds.get(round, 0) if round else found.party_wins, chance, 1_000)


def test_hit_points_too_many_for_any_table_are_worked_out_over_arrays():
    rule = rule_of(always("1d100 + @hp_left / 4 + @target.hp_left * @hp_left * 0"))
    giant = replace(CLOCKWORK, hp=1_000_000)
    fight = lineup([giant], [replace(giant, hp=610_000)])
    assert not disagreements(simulate(rule, fight, Plan(5_000)), roll_out(rule, fight, Tactics(), 20))


def test_a_counter_follows_a_start_that_changes_with_the_round_and_a_fighter_brings_its_own():
    rule = rule_of(always("@fury", '[counters]\nfury = {start = "@round", max = 9}'))
    post = Fighter.unhurt(StatBlock("Post", 10))
    for counters, rounds in (((), 4), ((("fury", 5),), 2)):
        assert simulate(rule, Lineup((Fighter(CLOCKWORK, 5, 0, counters),), (post,)), Plan(2)).mean_rounds == rounds
