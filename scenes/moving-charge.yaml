title: The field of a moving charge
duration: 8
view: {x: [-4, 4], y: [-2.25, 2.25]}
model:
  plus: polar(1, 2*pi * t / duration) + [1.4, 0]
  minus: [-1.6, 0]
  # Coulomb's law with k = q = 1; the charge is slow, so its field keeps up with it.
  E(p): (p - plus) / length(p - plus)^3 - (p - minus) / length(p - minus)^3
  V(p): 1 / length(p - plus) - 1 / length(p - minus)
objects:
  - type: field
    fill: mix(paper, accent2 if V([x, y]) > 0 else accent1, 0.55 * tanh(0.6 * abs(V([x, y]))))
    vector: E([x, y])
  - {type: circle, at: plus, radius: 0.2, fill: accent2, stroke: paper}
  - {type: circle, at: minus, radius: 0.2, fill: accent1, stroke: paper}
  - {type: text, text: +, at: plus, bold: true, font_size: 44, fill: paper}
  - {type: text, text: −, at: minus, bold: true, font_size: 44, fill: paper}
  - {type: text, text: The field of a moving charge, area: top_left, bold: true, box: true}
  - {type: text, text: '$\vec E = k \sum_i \frac{q_i}{r_i^2}\,\hat r_i$', area: bottom_left, box: true}
checks:
  # Midway between charges that are 4 apart, each gives 1/2² and their potentials cancel.
  - {at: 0, expect: "E([0.4, 0]).x", near: -0.5, within: 1e-12}
  - {always: abs(V((plus + minus) / 2)) < 1e-12}
