title: Two sources interfere
duration: 2
theme: dark
params: {gap: {value: 3, min: 0, max: 8}, wavelength: {value: 1.2, min: 0.5, max: 3}}
view: {x: [-8, 8], y: [-4.5, 4.5]}
model:
  wave(p, side): cos(tau*(length(p - [side*gap/2, 0])/wavelength - t))
  level(p): (wave(p, -1) + wave(p, 1))/2
objects:
  - {type: field, fill: "mix(paper, accent1, 0.5 + level([x, y])/2)"}
  - {type: circle, count: 2, at: [(index - 0.5)*gap, 0], radius: 10px, fill: accent2, stroke: paper}
  - {type: text, area: top, text: 'Still water where $\Delta s = (n + \tfrac{1}{2})\,\lambda$', box: true}
checks:
  - always: abs(level([wavelength/4, 0])) < 1e-9
