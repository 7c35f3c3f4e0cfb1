"""What makes this book from the library `horsesense`. The way to it is the command."""
