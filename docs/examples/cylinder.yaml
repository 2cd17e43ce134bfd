duration: 2
view: {x: [-2, 2], y: [-2, 2], z: [-1, 1]}
objects:
  - {type: cylinder, at: [0, -1.2, -1], radius: 0.9, height: 2}
  - {type: cylinder, from: [-1.5, 1.2, 0], to: [2, 1.2, 0], radius: 0.7, open: true}
