"""A whole bot. Try: plyground referee laskermorris -p1 "python random_bot.py" """

import random

from plyground.referee import run_bot

run_bot("laskermorris", lambda position: random.choice(position.legal_moves()))
