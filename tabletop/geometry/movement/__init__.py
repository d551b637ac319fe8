"""Where a base can go: paths, their cost, routes round walls, pauses and landings."""
