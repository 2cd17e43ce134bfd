title: A seesaw
params: {d: {value: 1.5, min: 0.8, max: 2.7}}
view: {x: [-4, 4], y: [-1.6, 2.9]}
forces: [{type: gravity}]
objects:
  - {type: ground, from: [-4, -0.6], to: [4, -0.6]}
  - {type: rect, id: plank, size: [6.6, 0.12], mass: 10, rigid: true, friction: 0.8, fill: accent8}
  - {type: hinge, body: plank, height: 0.6}
  - {type: rect, id: a, at: [-3, 1], size: 0.5, mass: 20, rigid: true, rest_on: plank,
     label: {text: 20 kg, side: above}}
  - {type: rect, id: b, at: [d, 1], size: 0.7, mass: 40, rigid: true, rest_on: plank,
     label: {text: 40 kg, side: above}}
  - {type: brace, id: left, from: [0, 1.55], to: [-3, 1.55], label: 3 m}
  - {type: brace, id: right, from: [d, 1.55], to: [0, 1.55], label: '{d} m'}
  - {type: text, id: law, area: top, font_size: 40, text: 'Balance needs $m_1 d_1 = m_2 d_2$'}
steps:
  - {say: 'Twice the mass at half the distance: it balances.', show: [left, right, law], run: 2}
  - {say: 'Further out, the large box wins.', rerun: {d: 2}, run: 3}
  - {say: 'Further in, the small one does.', rerun: {d: 1}, run: 3}
checks:
  - {always: abs(plank.rotation) < 1e-9}
  - {expect: b.normal, near: "[0, 40*9.81]"}
