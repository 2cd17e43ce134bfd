duration: 2
theme: {scale: 2}
view: auto
objects:
  - {type: battery, from: [0, 0], to: [0, 2], voltage: 6 V}
  - {type: wire, points: [[0, 2], [3, 2]]}
  - {type: battery, from: [3, 0], to: [3, 2], voltage: 9*sin(5*t)}
  - {type: resistor, from: [3, 0], to: [0, 0], resistance: 100}
