title: Kepler's second law
duration: 9
theme: dark
params: {GM: 1, ecc: {value: 0.6, min: 0, max: 0.8}}
clock: time*tau/duration  # one orbit of semi-major axis 1
dt: 0.002
view: {x: [-1.75, 0.55], y: [-0.9, 1.15]}
model:
  r'': -GM*r/length(r)^3
  r(0): [1 - ecc, 0]
  r'(0): [0, sqrt(GM*(1 + ecc)/(1 - ecc))]
  area': cross(r, r')/2
objects:
  - type: curve
    count: 12
    point: past(r, min(t, (index + u)*tau/12))
    visible: t > index*tau/12
    fill: rgba(accent1, 0.45 if index % 2 else 0.2)
  - {type: circle, radius: 0.07, fill: gold}
  - {type: circle, at: r, radius: 0.035, fill: ink}
  - {type: text, area: top, text: Equal areas in equal times, font_size: 40, bold: true}
checks:
  - {at: end, expect: r, near: [1 - ecc, 0], within: 1e-6}
  - {at: end, expect: area, near: pi*sqrt(1 - ecc^2), within: 1e-6}
