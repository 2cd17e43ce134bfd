"""Where the nodes and links of a network lie. Lengths are in radii of a node, and y runs down."""
