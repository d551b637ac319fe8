"""What rule systems share: walking, attack odds, the referee's forms, and a base class."""
