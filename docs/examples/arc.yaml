duration: 2
theme: {font_size: 64, stroke_width: 8}
objects:
  - {type: line, points: [[680, 580], [120, 580], [540, 160]]}
  - {type: arc, at: [120, 580], radius: 240, angle: [0, -45°], label: $\alpha$, stroke: accent2}
  - {type: arc, at: [980, 360], radius: 200, angle: [30°, 330°], fill: accent1}
