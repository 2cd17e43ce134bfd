duration: 0.4
theme: {scale: 2.5}
view: {x: [-4, 4], y: [-4, 0.5]}
forces: [{type: gravity}]
objects:
  - {type: circle, id: a, at: [-3.5, -2.5], radius: 0.3, mass: 1}
  - {type: rope, between: [[-2, 0], a]}
  - {type: circle, id: b, at: [3, 0], radius: 0.3, mass: 1}
  - {type: rope, between: [[0, 0], b], length: 4.5}
