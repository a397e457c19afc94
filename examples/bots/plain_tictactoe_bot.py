"""The bot protocol with no library: a tic-tac-toe bot that takes the first free square."""

free = ["b2", "a1", "c3", "a3", "c1", "a2", "b1", "b3", "c2"]

line = input()
while not line.startswith("END"):
    if line in free:
        free.remove(line)
    if line != "orange" and free:
        print(free.pop(0), flush=True)
    line = input()
