"""The dialog in which a group changes the rules' numbers and options."""
