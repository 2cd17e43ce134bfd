duration: 1
theme: {scale: 1.7}
view: {x: [0, 8], y: [0, 4.5]}
forces: [{type: gravity}]
objects:
  - {type: ground, id: ramp, from: [0, 4], to: [8, 0]}
  - {type: rect, id: box, at: [2.6, 4], size: [1.4, 0.8], mass: 2, rest_on: ramp, friction: 0.4}
  - {type: free_body, of: box, components: true}
