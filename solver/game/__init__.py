"""The rules of the game, in plain Python: cards, notation, hands, scores and positions."""
