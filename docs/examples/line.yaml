duration: 2
objects:
  - {type: line, from: [120, 600], to: [1160, 600], stroke_width: 8, dash: 24}
  - {type: line, points: [[120, 500], [460, 140], [800, 440], [1160, 200]], stroke: accent1, stroke_width: 14}
