"""What a player learns from a result."""
