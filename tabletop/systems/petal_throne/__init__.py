"""Empire of the Petal Throne: parties that surprise, react, move, cast, shoot and strike."""
