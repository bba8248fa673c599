"""Lets `python -m fistful` stand for `fistful`."""

from fistful.cli.main import main

if __name__ == "__main__":
    main()
