title: A bridge rectifier with a smoothing capacitor
duration: 4
simulate: 40ms
params:
  C: {value: 100e-6, min: 5e-6, max: 500e-6}
objects:
  - type: panel
    area: [0, 0, 100%, 56%]
    view: auto
    objects:
      - {type: battery, id: mains, from: [0, -1.5], to: [0, 1.5], voltage: 10*sin(2*pi*50*t)}
      - {type: wire, count: 2, points: [[0, 3*index - 1.5], [3, 3*index - 1.5], [3, 2*index - 1]]}
      - {type: diode, count: 2, from: [3, 2*index - 1], to: [4, 0]}
      - {type: diode, count: 2, from: [2, 0], to: [3, 2*index - 1]}
      - {type: wire, points: [[4, 0], [5, 0], [5, 1.5], [9, 1.5]]}
      - {type: capacitor, from: [6.5, 1.5], to: [6.5, -2], capacitance: C}
      - {type: resistor, id: load, from: [9, 1.5], to: [9, -2], resistance: 220 Ω}
      - {type: wire, points: [[9, -2], [1.3, -2], [1.3, 0], [2, 0]]}
  - {type: plot, area: [0, 56%, 100%, 44%], y_label: Voltage in V, series: [{y: mains.voltage, label: Source}, {y: load.voltage, label: Load}]}
checks:
  - {at: 15ms, expect: load.voltage, near: 10}
  - {always: load.voltage >= abs(mains.voltage) - 1e-6}
