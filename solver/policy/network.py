"""Running the network: sparse features -> HIDDEN -> SECOND -> heads. The first two layers are in integers."""

from solver.policy.jit import inline
from solver.policy.machine import active_dwords, loader, lowest_bit, pair_products, rectify, to_floats, total
from solver.policy.records import HIDDEN, SECOND, Array, Engine, Layers, Vector, Work

load_hidden = loader(HIDDEN)
load_second = loader(SECOND)
_load_pairs = loader(2 * SECOND)


@inline
def feature_sum(engine: Engine, work: Work, count: int) -> Vector:
    """The first layer's weights, summed over the first `count` of `work.features` (at least one)."""
    sums = load_hidden(engine.first[work.features[0]])
    for at in range(1, count):
        sums += load_hidden(engine.first[work.features[at]])
    return sums


@inline
def second_layer(layers: Layers, hidden: Array) -> Vector:
    """From rectified `hidden` (HIDDEN,). Most of it is zero, so only the active pairs are multiplied."""
    sums = load_second(layers.second_bias)
    active = active_dwords(load_hidden(hidden))
    while active:
        pair = lowest_bit(active)
        active &= active - 1
        sums += pair_products(_load_pairs(layers.second[pair]), hidden, pair)
    return rectify(sums)


@inline
def head_value(layers: Layers, second: Vector, head: int) -> float:
    return total(to_floats(second) * load_second(layers.heads[head])) + layers.head_bias[head]
