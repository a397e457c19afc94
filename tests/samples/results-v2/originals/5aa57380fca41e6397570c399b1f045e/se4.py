class Board: ...


# ada breaks win
