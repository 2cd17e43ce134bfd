"""Objects that hold others: groups, panels and embedded scenes."""
