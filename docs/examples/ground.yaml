duration: 0.7
theme: {scale: 2.5}
view: {x: [0, 8], y: [0, 4.5]}
forces: [{type: gravity}]
objects:
  - {type: ground, id: ramp, points: [[0.5, 3.2], [5.5, 0.7], [7.5, 0.7]], friction: 0.3}
  - {type: rect, at: [1.5, 4], size: [1.2, 0.8], rigid: true, rest_on: ramp}
