"""What a page compares: its files, saved results and stored algorithms."""
