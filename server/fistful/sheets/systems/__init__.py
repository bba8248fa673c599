"""One reader for each game system. docs/stats.md has their mappings in a table."""
