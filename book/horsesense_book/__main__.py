"""``python -m horsesense_book`` is the ``horsesense`` command."""

from horsesense_book.cli import main

if __name__ == "__main__":
    main()
