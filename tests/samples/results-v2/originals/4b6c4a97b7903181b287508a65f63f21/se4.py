class Board: ...


# zoe breaks
