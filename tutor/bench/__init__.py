"""Benchmarks and the training corpus. Only the command line imports this package."""
