title: Ripples pass two slits
duration: 5.5
dt: 1/30
theme: dark
params: {d: {value: 2.4, min: 1, max: 4}, wavelength: {value: 0.9, min: 0.7, max: 1.6}, c: {value: 3, min: 1, max: 4}}
view: {x: [0, 14.4], y: [-4.05, 4.05]}
objects:
  - type: grid
    id: tank
    cells: [200, 160]
    range: {y: [-6, 6]}  # past the picture, as a rim returns more of the waves that graze it
    boundary: absorb
    model: {u'': c^2*laplace(u)}
    fixed: [{where: x < 2.4, set: {u: sin(tau*(c*t - x)/wavelength) if x < c*t else 0}},  # a plane wave comes in
            {where: abs(x - 2.5) < 0.1 and abs(abs(y) - d/2) > 0.2, set: {u: 0}}]  # the wall with its slits
    fill: mix(#04142e, #6fd3ff, 0.5 + u*(0.4 if x < 2.5 else 0.5 + x/8))  # stronger where they have spread
  - {type: rect, count: 3, at: [2.5, (index - 1)*(d/2 + 2.7)], size: [0.2, d - 0.4 if index == 1 else 5], fill: white}
  - {type: text, area: top_right, text: 'Strong waves where $d \sin\alpha = n\,\lambda$', box: true}
checks: [{expect: 'sample(tank.u, [9, 1])', near: 'sample(tank.u, [9, -1])', within: 1e-9}]
