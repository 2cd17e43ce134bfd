title: Two blocks count the digits of pi
duration: 8.5
params: {ratio: 10000}
view: {x: [-0.5, 9], y: [-1, 4.3]}
objects:
  - {type: line, points: [[0, 2.6], [0, 0], [9, 0]], stroke: muted, stroke_width: 6}
  - {type: line, from: [0, -1], to: [0, 3], collide: true, visible: false}
  - {type: rect, id: small, anchor: bottom, at: [1.1, 0], size: 0.9, corner: 6px, mass: 1, collide: true}
  - type: rect
    id: big
    anchor: bottom
    at: [5, 0]
    size: 1.9
    corner: 6px
    mass: ratio
    velocity: [-1, 0]
    collide: true
  - {type: text, at: [small.x, 0.45], text: 1 kg, fill: paper, bold: true}
  - {type: text, at: [big.x, 0.95], text: "{ratio:d} kg", fill: paper, bold: true}
  - {type: text, area: top, text: "Collisions: {small.hits:3d}", font_size: 56, bold: true}
  - {type: text, area: bottom, text: 'A mass ratio of $100^n$ gives the first $n + 1$ digits of $\pi$'}
checks:
  - {at: end, expect: small.hits, near: floor(pi/atan(1/sqrt(ratio)))}
  - {always: abs(small.vx^2/ratio + big.vx^2 - 1) < 1e-9}
