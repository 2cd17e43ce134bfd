duration: 2
theme: {stroke_width: 8}
view: {x: [-8, 8], y: [-4.5, 4.5]}
objects:
  - {type: curve, y: 2*sin(x - t), range: [-7.5, 1], fill: lightblue, stroke: accent1}
  - {type: curve, point: "polar(u/6, u)", range: [0, 6*pi], at: [4.5, 0], stroke: accent2}
