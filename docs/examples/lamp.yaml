duration: 2
theme: {scale: 2}
view: auto
objects:
  - {type: battery, from: [0, 0], to: [0, 2], voltage: 6 V}
  - {type: lamp, from: [0, 2], to: [3, 2], resistance: 2 Ω}
  - {type: lamp, from: [3, 2], to: [3, 0], resistance: 12 Ω}
  - {type: wire, points: [[3, 0], [0, 0]]}
