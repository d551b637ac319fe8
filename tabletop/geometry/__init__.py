"""Walls, cover, paths and vision, measured exactly. No game rules and no Qt."""
