"""Views of the cost over two parameters."""
