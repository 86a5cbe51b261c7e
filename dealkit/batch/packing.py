"""A job as bytes, for another process."""

import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from types import ModuleType

import cloudpickle

from dealkit.batch.job import AnyJob
from dealkit.jit.digests import OUR_PACKAGES

_packing = Lock()  # cloudpickle has one register for all threads


class CannotTravelError(Exception):
    """The job has a bot that cannot be pickled."""


def packed(job: AnyJob) -> bytes:
    """A bot travels with its code, and with the user's modules as they are now.

    Imported afresh, those would lack what the user has set in them since.
    """
    with _packing, ExitStack() as stack:
        for module in _users_modules():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(job))
        except Exception as error:  # pickling runs the user's own code
            raise CannotTravelError(error) from error


def _users_modules() -> Iterator[ModuleType]:
    """Those that are written in Python, and are neither installed nor ours."""
    installed = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    already = cloudpickle.list_registry_pickle_by_value()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in OUR_PACKAGES or name in already:
            continue
        if isinstance(module, ModuleType) and vars(module).get("__name__") == name:
            file = vars(module).get("__file__") or ""
            if Path(file).suffix == ".py" and not file.startswith(installed):
                yield module
