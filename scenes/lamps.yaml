title: Lamps in series and in parallel
duration: 4
theme: dark
view: auto
objects:
  - {type: text, area: top, text: 'Each lamp takes {a.power:si}W in series, and {b.power:si}W in parallel'}
  - {type: battery, from: [0, 0], to: [0, 4], voltage: 6 V}
  - {type: lamp, id: a, from: [0, 4], to: [2, 4], resistance: 12 Ω}
  - {type: lamp, from: [2, 4], to: [4, 4], resistance: 12 Ω}
  - {type: wire, from: [4, 4], to: [4, 0]}
  - {type: ammeter, from: [4, 0], to: [0, 0]}
  - {type: battery, from: [7, 0], to: [7, 2], voltage: 6 V}
  - {type: wire, from: [7, 2], to: [7, 4]}
  - {type: lamp, id: b, from: [7, 4], to: [11, 4], resistance: 12 Ω}
  - {type: switch, from: [7, 2], to: [9, 2], closed: t > 1.5}
  - {type: lamp, from: [9, 2], to: [11, 2], resistance: 12 Ω}
  - {type: wire, from: [11, 4], to: [11, 0]}
  - {type: ammeter, id: total, from: [11, 0], to: [7, 0]}
checks:
  - {expect: a.power, near: b.power/4}
  - {at: 1, expect: total.current, near: 0.5}
  - {at: 2, expect: total.current, near: 1}
