from solver.text import decode

__all__ = ["decode"]
