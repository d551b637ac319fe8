"""What can be seen from where: exact cover for rulings, and visible ground for shading."""
