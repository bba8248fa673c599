"""The `fistful` command. Heavy imports wait inside the commands that need them, so that it starts quickly."""
