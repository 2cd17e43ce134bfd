title: Charging a capacitor
duration: 5
simulate: 3
params:
  R: {value: 4700, min: 1000, max: 10000}
objects:
  - type: panel
    area: left
    view: auto
    objects:
      - {type: battery, from: [0, 0], to: [0, 3], voltage: 9 V}
      - {type: switch, from: [0, 3], to: [1.5, 3], closed: t > 0.5}
      - {type: resistor, id: resistor, from: [1.5, 3], to: [3, 3], resistance: R}
      - {type: capacitor, id: C, from: [3, 3], to: [3, 0], capacitance: 100 µF}
      - {type: ammeter, from: [3, 0], to: [0, 0]}
  - type: plot
    area: right
    y_label: Voltage in V
    series: [{y: C.voltage, label: $U_C$}, {y: resistor.voltage, label: $U_R$}]
checks:
  - {at: 0.4, expect: resistor.current, near: 0}
  - {at: 1, expect: C.voltage, near: 9*(1 - exp(-0.5/(R*100e-6)))}
