duration: 2
theme: {scale: 2}
view: auto
objects:
  - {type: battery, from: [0, 0], to: [0, 2], voltage: 6 V}
  - {type: wire, count: 2, from: [0, 2*index], to: [5, 2*index]}
  - {type: lamp, count: 2, from: [2 + 3*index, 2], to: [2 + 3*index, 0], resistance: 12 Ω}
