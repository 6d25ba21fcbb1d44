"""The app's randomness, but for secrets and a table's deck. A deal takes one generator and passes it down."""

import random


def generator() -> random.Random:
    """Tests replace this, so that their deals repeat."""
    return random.Random()
