"""Foundry actors and typed files, read into stat blocks."""

from fistful.rules.fields import Field
from fistful.sheets.actors import MapTrial, profile, read_actor, system_named, system_names, try_map
from fistful.sheets.creature_files import read_creature
from fistful.sheets.damage import read_damage
from fistful.sheets.details import read_save
from fistful.sheets.fields import ATTACK_FIELDS, CREATURE_FIELDS, save_field, trait_field
from fistful.sheets.maps.files import read_map
from fistful.sheets.maps.paths import hp_path_of_setting
from fistful.sheets.reading import Creature, Reading
from fistful.sheets.samples import sample, sample_names
from fistful.sheets.stat_files import read_attack_fields, read_fields, read_stats, read_traits
from fistful.sheets.systems.exports import is_export
from fistful.sheets.systems.profiles import Profile
from fistful.typed.text import decode_text

__all__ = [
    "ATTACK_FIELDS",
    "CREATURE_FIELDS",
    "Creature",
    "Field",
    "MapTrial",
    "Profile",
    "Reading",
    "decode_text",
    "hp_path_of_setting",
    "is_export",
    "profile",
    "read_actor",
    "read_attack_fields",
    "read_creature",
    "read_damage",
    "read_fields",
    "read_map",
    "read_save",
    "read_stats",
    "read_traits",
    "sample",
    "sample_names",
    "save_field",
    "system_named",
    "system_names",
    "trait_field",
    "try_map",
]
