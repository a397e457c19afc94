"""Pictures of boards and search trees, and replays of whole games. No extra is needed."""

from plyground.render._boards import board, svg
from plyground.render._minimax import move_values
from plyground.render._replay import replay_html, replay_page, replay_viewer
from plyground.render._shapes import Picture
from plyground.render._tree import search_tree

__all__ = [
    "Picture",
    "board",
    "move_values",
    "replay_html",
    "replay_page",
    "replay_viewer",
    "search_tree",
    "svg",
]
