"""The rule systems, the protocol that they meet, and a match played under any of them."""
