"""The parts of circuits, as they are drawn."""
