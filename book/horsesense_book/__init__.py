"""The tools that make this book from the library. The ``horsesense`` command runs them."""
