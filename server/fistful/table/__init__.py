"""One world: its state, the commands that change it, and who may do and see what."""
