duration: 2
theme: {font_size: 56, stroke_width: 5}
objects:
  - type: network
    links: [[A, B, 4], [A, C, 2], [B, C, 1], [B, D, 5], [C, D, 8], [D, E, 3]]
    fill: accent1 if node == "A" else paper
    stroke: accent2 if tail == "A" and head == "C" else muted
