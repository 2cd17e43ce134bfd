title: A ball and its growing plot
size: 960x540
duration: 10
fps: 25
params: {m: 0.5, k: 4, r: 0.1}
model:
  y'': (-k*y - r*y') / m
  y(0): 0.8
objects:
  - type: plot
    area: left
    series: [{y: y, label: displacement}]
  - type: panel
    area: right
    view: {x: [-1, 1], y: [-1.2, 1.2]}
    objects:
      - {type: line, from: [0, 1.2], to: [0, y]}
      - {type: circle, at: [0, y], radius: 0.1}
