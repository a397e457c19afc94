class Board: ...


# ada breaks
