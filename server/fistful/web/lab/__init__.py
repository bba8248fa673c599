"""The lab on the server: its page, the queries of GMs, and the workers that keep both away from play."""
