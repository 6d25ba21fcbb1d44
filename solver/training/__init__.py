"""Making the shipped weights and Fantasyland values, and matching one policy against another."""
