duration: 2
view: {x: [-2, 2], y: [-2, 2], z: [-1, 1]}
objects:
  - {type: cuboid, at: [0.6, -1.2, 0], size: 1.5, rotation: 45°*t, axis: [1, 1, 0]}
  - {type: cuboid, from: [-0.6, 0.4, -1], to: [0.6, 2, 1], fill: "rgba(accent2, 0.3)", stroke: ink, stroke_width: 6}
