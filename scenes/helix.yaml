title: A proton spirals along a magnetic field
duration: 10
simulate: 3us
params: {B: {value: 0.1, min: 0.08, max: 0.2}}
view: {x: [-0.03, 0.03], y: [0, 0.14], z: [-0.03, 0.03], azimuth: 16° + 1.5°*time, elevation: 12°}
model: {m: 1.6726e-27, q: 1.6022e-19, across: 2e5, along: 4.4e4, r: m*across/(q*B), T: 2*pi*m/(q*B)}
forces: [{type: magnetic, field: [0, B, 0]}]
objects:
  - {type: arrow, count: 4, at: "0.024*[[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]][index]", vector: [0, 0.14, 0],
     stroke: "mix(accent3, paper, 0.35)", stroke_width: 2.5}
  - {type: sphere, id: p, at: [0, 0, r], velocity: [-across, along, 0], mass: m, charge: q, radius: 11px,
     fill: accent2, trail: {stroke_width: 4}}
  - {type: arrow, at: p.at, vector: p.velocity*1e-7, stroke: accent1, label: $\vec v$}
  - {type: arrow, at: p.at, vector: "r*unit(cross(p.velocity, [0, B, 0]))", stroke: accent4, label: $\vec F$}
  - {type: text, area: top_left, font_size: 36, text: '$\vec F = q\,\vec v \times \vec B$',
     colors: {\vec F: accent4, \vec v: accent1, \vec B: accent3}}
  - {type: text, area: top_right, text: '$r = \dfrac{m v_\perp}{qB} = \val{100*r:.2f}$ cm'}
  - {type: text, area: bottom, text: Across the field it circles. Along the field it keeps its speed.}
checks:
  - {always: "abs(length([p.x, p.z])/r - 1) < 1e-4"}
  - {always: "abs(p.speed/length([across, along]) - 1) < 1e-5"}
  - {expect: p.y, near: along*3e-6}
  - {expect: p.z, near: r*cos(2*pi*3e-6/T), within: 1e-5}
