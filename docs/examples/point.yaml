duration: 2
theme: {font_size: 64, stroke_width: 6}
view: {x: [-1, 7], y: [-1, 4]}
objects:
  - {type: polygon, points: [A, B, C], stroke: muted}
  - {type: point, id: A, at: [0, 0], label: A}
  - {type: point, id: B, at: [6, 0], label: B}
  - {type: point, id: C, at: [2, 3], label: C}
  - {type: point, at: "midpoint(B, C)", fill: accent2, label: M}
