"""`python -m plyground` is the `plyground` command."""

from plyground.cli import main

if __name__ == "__main__":
    main(prog_name="plyground")
