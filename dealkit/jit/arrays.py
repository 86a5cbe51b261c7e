"""The type of most arrays, apart from the kernels, so that naming it imports no compiler."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger[Any]]
