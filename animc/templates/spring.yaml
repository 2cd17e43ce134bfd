title: Mass on a spring
duration: 10  # seconds

params:  # Each gets a slider in the preview.
  m: {value: 0.5, min: 0.1, max: 2}  # kg
  k: 4  # N/m
  r: 0.15  # friction, in kg/s

model:  # as on the blackboard
  y'': (-k*y - r*y') / m
  y(0): 0.8
  E: m*y'^2/2 + k*y^2/2

objects:
  - type: panel  # a part of the picture with coordinates of its own
    area: [0, 0, 25%, 100%]  # left, top, width, height
    view: {x: [-0.5, 0.5], y: [-1.15, 1.65]}
    objects:
      - {type: line, from: [-0.35, 1.5], to: [0.35, 1.5], stroke_width: 8}
      - {type: spring, from: [0, 1.5], to: [0, y + 0.15]}
      - {type: circle, at: [0, y], radius: 0.15, fill: accent1}

  - type: plot
    area: [25%, 0, 75%, 100%]
    x_label: t (s)
    series:
      - {y: y, label: displacement (m), stroke: accent1}
      - {y: E, label: energy (J), stroke: accent2}

checks:  # animc check tries these.
  - {always: E <= k*0.8^2/2 + 1e-9}
