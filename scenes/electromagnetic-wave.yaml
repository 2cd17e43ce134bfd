title: An electromagnetic wave
duration: 8
params: {wavelength: {value: 5, min: 2.5, max: 10}}
view: {x: [0, 11], y: [-2, 2], z: [-2, 2], azimuth: -58° + 10°*sin(2*pi*t/8), elevation: 20°}
model:
  wave(x): 1.8*sin(2*pi*(x/wavelength - t/4))
  E(x): [0, 0, wave(x)]
  B(x): [0, -wave(x), 0]  # times c, so that both have one scale
objects:
  - {type: arrow, from: [-0.3, 0, 0], to: [11.2, 0, 0], stroke: ink, label: $\vec c$}
  - {type: surface, point: "[u, 0, 0] + v*E(u)", range: {u: [0, 10]}, resolution: [96, 1],
     fill: accent2, stroke: none, opacity: 0.18}
  - {type: surface, point: "[u, 0, 0] + v*B(u)", range: {u: [0, 10]}, resolution: [96, 1],
     fill: accent1, stroke: none, opacity: 0.18}
  - {type: arrow, count: 31, at: [index/3, 0, 0], vector: E(index/3), stroke: accent2, stroke_width: 2}
  - {type: arrow, count: 31, at: [index/3, 0, 0], vector: B(index/3), stroke: accent1, stroke_width: 2}
  - {type: curve, point: "[u, 0, 0] + E(u)", range: [0, 10], stroke: accent2}
  - {type: curve, point: "[u, 0, 0] + B(u)", range: [0, 10], stroke: accent1}
  - {type: text, area: top, colors: {\vec E: accent2, \vec B: accent1},
     text: '$\vec E$ and $\vec B$ swing in step, at right angles to each other and to $\vec c$'}
checks:
  # The energy flows along E × B, which is the way that the crests move.
  - {always: "dot(E(1), B(1)) == 0 and dot(cross(E(1), B(1)), [1, 0, 0]) >= 0"}
  - {at: 1, expect: wave(wavelength/2), near: 1.8}
