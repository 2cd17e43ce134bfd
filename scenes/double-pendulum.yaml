title: Chaos in a double pendulum
duration: 12
dt: 0.004
theme: dark
params: {g: 9.81}
view: {x: [-2.2, 2.2], y: [-2.2, 2.2]}
objects:
  - type: group
    id: twin
    count: 3
    model:
      a(0): 130° + 0.01°*index
      b(0): 140°
      d: a - b
      a'': (-3*g*sin(a) - g*sin(a - 2*b) - 2*sin(d)*(b'^2 + a'^2*cos(d)))/(3 - cos(2*d))
      b'': 2*sin(d)*(2*a'^2 + 2*g*cos(a) + b'^2*cos(d))/(3 - cos(2*d))
      elbow: polar(1, a - 90°)
      tip: elbow + polar(1, b - 90°)
      energy: a'^2 + b'^2/2 + a'*b'*cos(d) + g*(elbow.y + tip.y)
      first_energy(0): energy
    fill: "[accent1, accent2, accent3][index]"
    objects:
      - {type: line, points: [[0, 0], elbow, tip], stroke_width: 5}
      - {type: circle, at: elbow, radius: 0.07}
      - {type: circle, at: tip, radius: 0.07, trail: {length: 1.2}}
  - {type: circle, radius: 0.04, fill: ink}
  - {type: text, area: top_left, text: "Three starts,\n0.01° apart", font_size: 38, bold: true}
checks:
  - always: max(abs(twin.energy - twin.first_energy)) < 1e-3
  - {at: end, expect: "length(twin[0].tip - twin[1].tip) > 0.1"}
