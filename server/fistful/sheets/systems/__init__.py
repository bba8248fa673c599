"""What all actors share, and Python for what the maps of three game systems cannot say. See docs/stats.md."""
