duration: 0.5
theme: {scale: 2.5}
view: {x: [-2, 6], y: [-3.5, 1]}
forces: [{type: gravity}]
objects:
  - {type: rect, id: upper, at: [1.2, 0], size: [2.8, 0.4], rigid: true}
  - {type: rect, id: lower, at: [3.6, 0], size: [2.8, 0.4], rigid: true}
  - {type: hinge, body: upper, at: [0, 0], rotation: -90°}
  - {type: hinge, body: lower, to: upper, at: [2.4, 0]}
