"""What players see and press: the order panel, the cards, the log and the sheet."""
