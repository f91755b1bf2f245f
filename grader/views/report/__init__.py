"""What the instructor reads about a class."""
