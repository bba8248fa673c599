"""Is this house rule any good? Simulated fights, reports on sessions, and comparisons of rules."""
