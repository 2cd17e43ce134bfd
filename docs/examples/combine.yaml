duration: 2
theme: {stroke_width: 6}
objects:
  - type: combine
    mode: difference
    at: [640, 360]
    fill: accent1
    stroke: ink
    objects:
      - {type: rect, size: [760, 440], corner: 60}
      - {type: circle, count: 3, at: [240*index - 100, 0], radius: 100 + 20*index}
