duration: 2
theme: {font_size: 64, stroke_width: 8}
objects:
  - {type: arrow, from: [240, 580], to: [940, 580], label: $v_x$}
  - {type: arrow, from: [240, 580], vector: [700, -400], label: $\vec v$}
