"""What an object type is given to build its node of the scene tree."""
