"""Stat blocks whose sums can be checked by eye."""

# Defense 8, soak 4.
BOB = {
    "name": "Bob", "hp": 14, "move": 6, "dex": 1, "armor": "platemail", "shield": True, "prowess": 2,
    "attacks": [{"name": "Sword", "damage": "1d8"}],
}  # fmt: skip
# Defense 6, no soak.
GOBLIN = {"name": "Goblin", "hp": 10, "move": 6, "prowess": 1, "attacks": [{"name": "Spear", "damage": "1d6"}]}
