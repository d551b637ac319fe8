"""The gate to a game. Each side is given a view of it, and sends back intents. No Qt."""
