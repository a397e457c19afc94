"""How an assignment is described, by plyground and by instructors alike."""

from plyground.check.authoring._assignment import Assignment
from plyground.check.authoring._file import load
from plyground.check.authoring._holder import Holder, SolutionLost
from plyground.check.authoring._shipping import Shipment, shipment
from plyground.check.authoring._strength import Strength, measure
from plyground.check.authoring._wire import decoded, encoded

__all__ = [
    "Assignment",
    "Holder",
    "Shipment",
    "SolutionLost",
    "Strength",
    "decoded",
    "encoded",
    "load",
    "measure",
    "shipment",
]
