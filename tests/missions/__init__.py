"""What the harness adds to a firefight to make a mission of it, a module for each part."""
