"""The rule systems, and the protocol that they meet."""
