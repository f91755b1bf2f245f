"""What a student is handed."""
