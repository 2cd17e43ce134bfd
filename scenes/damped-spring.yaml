title: Damped spring
duration: 10
dt: 0.01
integrator: symplectic_euler
params: {m: 0.5, k: 4, r: 0.1}
model:
  y'': (-k*y - r*y') / m
  y(0): 0.8
objects:
  - {type: text, area: top, text: 'A damped spring:  $m\ddot{y} = -ky - r\dot{y}$', font_size: 40, bold: true}
  - type: plot
    area: [0, 0, 75%, 100%]
    view: {y: [-1, 1.5]}
    x_label: Time in s
    y_label: Displacement in m
    series: [{y: y}]
  - type: panel
    area: [75%, 0, 25%, 100%]
    view: {x: [-0.3, 0.3], y: [-1, 1.5]}  # the same y puts it level with the graph
    objects:
      - {type: line, from: [-0.4, 0], to: [0.4, 0], stroke: muted, stroke_width: 2, dash: 8}
      - {type: spring, from: [0, 1.5], to: [0, y + 0.1], coils: 7}
      - {type: line, from: [-0.3, 1.5], to: [0.3, 1.5], stroke_width: 6}
      - {type: circle, at: [0, y], radius: 0.11, fill: accent1}
checks:
  - {at: 1, expect: y, near: -0.683796276, within: 1e-8}
  - {at: 10, expect: y, near: -0.294046877, within: 1e-8}
