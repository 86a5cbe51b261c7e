import numpy as np

from dealkit.nn.model import Model
from dealkit.nn.network import WEIGHT_BITS, layer_names


def as_model(architecture, network):
    """An integer network in floating point."""
    bits = {"first": architecture.unit_bits, "second": WEIGHT_BITS, "last": WEIGHT_BITS}
    layers = {
        name: network[name] / np.float32(1 << bits.get(name, architecture.unit_bits + WEIGHT_BITS))
        for name in layer_names(network)
    }
    return Model(architecture, architecture.factorised(layers))
