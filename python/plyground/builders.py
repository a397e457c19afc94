"""The Builders assignment: two players move and build on a 5x5 grid."""

from plyground._core import BuildersGame

__all__ = ["BuildersGame"]
