"""The player inside the rollouts: a small value network over sparse features, in Numba kernels."""
