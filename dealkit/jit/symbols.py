"""Names for compiled code, which mean the same in every process.

All the code in a process is linked by name, and the first of a name serves every caller. numba puts
two counters of the compiling process into a name: the function's number, and a record type's. So
different code, cached by different processes, could come to share a name.
"""

import itertools
import secrets
from hashlib import sha256
from typing import Any

from numba import types
from numba.core.bytecode import FunctionIdentity
from numba.core.compiler import Compiler

from dealkit.jit.digests import digest_of_kernels


class KernelCompiler(Compiler):  # type: ignore[misc]
    """Numbers a kernel by its source and the full names of its argument types.

    numba's short names for types would not do: they leave out the shape of a record's field.
    """

    def define_pipelines(self) -> Any:
        function, arguments = self.state.func_id, tuple(self.state.args)
        function.unique_id = int(_digest(f"{digest_of_kernels(function.modname)} {arguments}"), 16)
        return super().define_pipelines()


def _name_by_layout(record: Any) -> tuple[str, tuple[str]]:
    return "Record", (_digest(record.name),)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


types.Record.mangling_args = property(_name_by_layout)

# numba compiles helpers of its own into a kernel. They are closures, which may differ in nothing
# that has a name, so each process numbers them in a range of its own.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(64) << 32)
