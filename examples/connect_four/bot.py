"""A Connect Four bot. It plays at random, or fills the columns in the order given: dcebfag."""

import random
import sys

room = dict.fromkeys(sys.argv[1] if sys.argv[1:] else "abcdefg", 6)

while not (line := input()).startswith("END"):
    if line in room:
        room[line] -= 1
    free = [column for column in room if room[column]]
    if line != "orange" and free:
        column = free[0] if sys.argv[1:] else random.choice(free)
        room[column] -= 1
        print(column, flush=True)
