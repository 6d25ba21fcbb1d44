"""Played hands and their review: entered, imported, or dealt by the Trainer."""
