"""Playing by clicking, in a notebook. Needs the `notebook` extra."""

try:
    import anywidget  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'The game widget needs an extra: run  %pip install "plyground[notebook]"  (or'
        " %pip install anywidget) in a cell, then restart the kernel and reload the page.",
        name=error.name,
    ) from None

from plyground.notebook._widget import GameWidget, play

__all__ = ["GameWidget", "play"]
