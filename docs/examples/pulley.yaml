duration: 0.8
theme: {scale: 2.5}
view: {x: [-4, 4], y: [-3.5, 1]}
forces: [{type: gravity}]
objects:
  - {type: pulley, id: wheel, radius: 0.8}
  - {type: rect, id: a, at: [-0.8, -2.1], size: 0.8, mass: 3}
  - {type: rect, id: b, at: [0.8, -2.4], size: 0.6, mass: 2}
  - {type: rope, between: [a, b], over: wheel}
