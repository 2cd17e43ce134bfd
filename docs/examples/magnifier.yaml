duration: 2
view: {x: [-1, 11], y: [-2, 5]}
objects:
  - {type: curve, y: sin(x) + 0.06*sin(30*x), stroke_width: 2}
  - {type: magnifier, of: [1.6, 0.9], factor: 4, area: top_right}
