title: Atwood's machine
params: {m1: {value: 3, min: 2, max: 5}, m2: {value: 2, min: 1, max: 3}}
view: {x: [-3.5, 7.5], y: [-5.3, 1.1]}
forces: [{type: gravity}]
model: {a: 9.81 * (m1 - m2)/(m1 + m2), grey: "mix(paper, muted, 0.3)"}
objects:
  - {type: ground, from: [-1, 0.85], to: [1, 0.85]}
  - {type: pulley, id: wheel, radius: 0.6}
  - {type: line, to: [0, 0.83], stroke_width: 6}
  - {type: rect, id: left, at: [-0.6, -1.8], size: 0.6, mass: m1, rigid: true, fill: grey, label: $m_1$}
  - {type: rect, id: right, at: [0.6, -2.9], size: 0.5, mass: m2, rigid: true, fill: grey, label: $m_2$}
  - {type: rope, id: rope, between: [left, right], over: wheel}
  - {type: group, id: forces, objects: [{type: free_body, of: left}, {type: free_body, of: right}]}
  - {type: derivation, id: laws, at: [4.5, -1.5], font_size: 40,
     lines: ['m_1 a = m_1 g - F_\mathrm{T}', 'm_2 a = F_\mathrm{T} - m_2 g', 'a = \frac{m_1 - m_2}{m_1 + m_2}\,g']}
steps:
  - {say: The rope pulls both blocks up with the same tension., show: forces}
  - {say: The heavier block speeds up downwards., next: laws}
  - {say: The lighter one speeds up upwards., next: laws}
  - {say: 'Add the two, and the tension drops out.', next: laws}
  - {say: 'Both accelerate at {abs(right.acceleration.y):.2f} m/s².', run: 0.95, speed: 0.3}
checks:
  - {at: 0.5, expect: right.vy, near: a * 0.5}
  - {at: 0.5, expect: rope.tension, near: m2 * (9.81 + a)}
