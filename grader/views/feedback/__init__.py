"""What a student gets back: marks, causes and worked solutions."""
