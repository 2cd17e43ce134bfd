duration: 2
view: {x: [-2, 2], y: [-2, 2], z: [-1, 1]}
objects:
  - {type: sphere, radius: 1.2}
  - {type: sphere, at: [2*cos(t), 2*sin(t), 0], radius: 0.3, trail: {stroke_width: 8}}
