class Board: ...


#  breaks move
