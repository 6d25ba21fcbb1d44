"""Ranking placements: rollouts, racing, Fantasyland and Taiwanese."""
