duration: 0.4
theme: {scale: 2.5}
view: {x: [-4, 4], y: [-4, 0.5]}
forces: [{type: gravity}]
objects:
  - {type: circle, id: a, at: [1.6, -1.2], radius: 0.3, mass: 1}
  - {type: circle, id: b, at: [3.4, -1.2], radius: 0.3, mass: 1}
  - {type: rod, between: [[0, 0], a], label: $L$}
  - {type: rod, between: [a, b]}
