"""What a student gets back: marks and their causes."""
