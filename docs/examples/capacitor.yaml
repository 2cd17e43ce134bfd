duration: 2
theme: {scale: 2}
view: auto
objects:
  - {type: capacitor, from: [0, 2], to: [0, 0], capacitance: 470 µF, initial: 6 V}
  - {type: wire, points: [[0, 2], [3, 2]]}
  - {type: resistor, from: [3, 2], to: [3, 0], resistance: 4.7k}
  - {type: wire, points: [[3, 0], [0, 0]]}
