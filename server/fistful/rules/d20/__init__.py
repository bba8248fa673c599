"""The d20 procedure, and the six variants that are presets of it."""
