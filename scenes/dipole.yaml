title: Field lines and equipotentials of a dipole
duration: 10
view: {x: [-8, 8], y: [-4.5, 4.5]}
model:
  turn: 2*pi * t / duration
  arm: polar(1.9 - 0.6*cos(2*turn), 0.6*sin(turn))
  # Coulomb's law with k = 1, summed over the charges.
  E(p): sum(q.charge * (p - q.at) / length(p - q.at)^3)
  V(p): sum(q.charge / length(p - q.at))
objects:
  - {type: field, fill: "mix(paper, accent2 if V([x, y]) > 0 else accent1, 0.3 * tanh(abs(V([x, y]))))"}
  - type: field
    contours: V([x, y])
    levels: [-0.8, -0.4, -0.2, -0.1, 0, 0.1, 0.2, 0.4, 0.8]
    stroke: accent3
    dash: [9, 7]
  - {type: field, vector: "E([x, y])", lines: 16, stroke: ink}
  - {type: circle, id: q, count: 2, charge: 1 - 2*index, at: -self.charge * arm, radius: 26px,
     fill: accent2 if index == 0 else accent1, stroke: paper}
  - {type: text, text: +, at: -arm, bold: true, font_size: 40, fill: paper}
  - {type: text, text: −, at: arm, bold: true, font_size: 40, fill: paper}
  - {type: text, text: Field lines cross equipotentials at right angles, area: top_left, bold: true, box: true}
checks:
  # Midway between charges that are 2·arm apart, each gives 1/arm² and their potentials cancel.
  - {at: 3, expect: "length(E([0, 0]))", near: 2 / length(arm)^2}
  - {always: "abs(V([0, 0])) < 1e-12"}
