duration: 2
theme: {scale: 2}
view: auto
objects:
  - {type: battery, from: [0, 0], to: [0, 2], voltage: 6 V}
  - {type: resistor, from: [0, 2], to: [2, 2], resistance: 1k}
  - {type: resistor, from: [2, 2], to: [2, 0], resistance: 2k}
  - {type: voltmeter, from: [4.5, 2], to: [4.5, 0]}
  - {type: wire, from: [2, 2], to: [4.5, 2]}
  - {type: wire, from: [4.5, 0], to: [0, 0]}
