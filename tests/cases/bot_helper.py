# ruff: noqa: F401
# The imports take time, in which a second thread asks for this module.
import asyncio
import statistics
import xml.dom.minidom


def pick(legal):
    return legal[0]
