title: The area between two graphs
view: {x: [-4, 8], y: [-0.4, 6]}
axes: {style: cross}
model:
  f(x): 5.5 - (x - 1)^2 / 2
  g(x): x/2 + 2
  a: solve(f(x) - g(x), x, -3)
  b: solve(f(x) - g(x), x, 4)
  A: integral(f(x) - g(x), x, a, b)
objects:
  - {type: curve, id: region, y: f(x), fill_to: g(x), range: [a, b], stroke: accent3, stroke_width: 0}
  - {type: curve, id: upper, y: f(x), stroke: accent1, label: $f$}
  - {type: curve, id: lower, y: g(x), stroke: accent2, label: $g$}
  - {type: circle, id: left, at: [a, g(a)], radius: 8px, fill: ink,
     label: {text: '$a = \val{a:.0f}$', side: above_left}}
  - {type: circle, id: right, at: [b, g(b)], radius: 8px, fill: ink,
     label: {text: '$b = \val{b:.0f}$', side: right}}
  - {type: text, id: result, at: [8.8, 1.7], anchor: right, font_size: 34, box: true,
     text: '$\displaystyle\int_a^b (f - g)\,dx = \val{A:.2f}$'}
steps:
  - {say: Here are the graphs of two functions., show: [upper, lower]}
  - {say: They meet where their values are equal., show: [left, right]}
  - {say: 'Between those points, they enclose a region.', show: region}
  - {say: Its area is the integral of their difference., show: result}
checks:
  # f - g = (x + 2)(3 - x)/2, and a parabola's segment has the area |k|·width³/6.
  - {at: 0, expect: a, near: -2, within: 1e-9}
  - {at: 0, expect: b, near: 3, within: 1e-9}
  - {at: 0, expect: A, near: 125/12, within: 1e-9}
