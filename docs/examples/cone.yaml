duration: 2
view: {x: [-2, 2], y: [-2, 2], z: [-1, 1]}
objects:
  - {type: cone, at: [0.6, -1.1, -1], radius: 1.1, height: 2.2}
  - {type: cone, at: [-0.6, 1.1, -1], radius: 1.1, top_radius: 0.5, height: 1.4}
