"""The SQLite log with its snapshots and credentials, and recordings."""
