"""The Trainer: whole hands against bots, and their review."""
