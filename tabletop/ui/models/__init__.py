"""What widgets are given: a side's view, and a way to send its requests."""
