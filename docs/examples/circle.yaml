duration: 2
objects:
  - {type: circle, at: [400, 360], radius: 200}
  - {type: circle, at: [880, 360], radius: 100 + 50*t, stroke: accent2, stroke_width: 12}
