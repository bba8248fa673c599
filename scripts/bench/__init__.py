"""The parts of scripts/bench_server.py."""
