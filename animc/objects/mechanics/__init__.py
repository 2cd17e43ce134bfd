"""The objects of mechanics: ground, joints, pulleys and free-body diagrams."""
