"""What every layer needs: errors, limits, content folders and safe storage."""
