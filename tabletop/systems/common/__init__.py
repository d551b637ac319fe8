"""What rule systems share: a base class, and pieces for walking, seeing, odds and doctrines."""
