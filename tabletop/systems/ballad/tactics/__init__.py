"""Planning a firefight."""
