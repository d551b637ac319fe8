"""What the rule systems share: actions, walking, seeing, odds, rulings and doctrines' goals."""
