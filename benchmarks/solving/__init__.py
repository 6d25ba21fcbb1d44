"""Every figure of docs/solver.md: `python -m benchmarks.solving [SECTION...]`."""
