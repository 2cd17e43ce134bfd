duration: 2
theme: {font_size: 64, stroke_width: 6}
objects:
  - {type: rect, id: block, at: [400, 300], size: [480, 300]}
  - {type: brace, of: block, label: $a$}
  - {type: brace, of: block, side: right, label: $b$}
  - {type: brace, from: [940, 560], to: [1160, 140], side: left, label: $\Delta s$, stroke: accent2}
