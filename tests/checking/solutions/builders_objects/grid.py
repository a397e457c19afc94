NEIGHBOURS = {complex(row, col): set() for row in range(5) for col in range(5)}
for square, near in NEIGHBOURS.items():
    near.update(other for other in NEIGHBOURS if 0 < abs(other - square) < 2)
