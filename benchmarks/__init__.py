"""Benchmarks, each run as `./scripts/bench NAME`."""
