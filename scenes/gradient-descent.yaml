title: Gradient descent
duration: 12
params: {rate: {value: 0.45, min: 0.05, max: 1}}
view: {x: [-4, 4], y: [-2.25, 2.25]}
model:
  # A curved valley, whose lowest point is at (2, sin 2).
  f(x, y): (x - 2)^2 / 8 + (y - sin(x))^2 / 2
  slope(p): "[derivative(f(u, p.y), u, p.x), derivative(f(p.x, v), v, p.y)]"
  P': -4 * rate * slope(P)
  P(0): [-3.3, 1.7]
objects:
  - {type: field, fill: "mix(paper, accent1, 0.45 * exp(-f(x, y) / 1.5))"}
  - {type: field, contours: "sqrt(f(x, y))", levels: 14, stroke: "mix(paper, accent1, 0.7)", stroke_width: 2}
  - {type: circle, at: [2, sin(2)], radius: 5px, fill: ink, label: {text: minimum, side: below}}
  - {type: circle, at: P, radius: 11px, fill: accent2, trail: {stroke_width: 5}}
  - {type: arrow, at: P, vector: -0.7 * slope(P), stroke: ink, label: $-\nabla f$, end: 8, fade: 1}
  - {type: text, area: bottom_right, box: true,
     text: 'Always straight downhill: $f = \val{f(P.x, P.y):.3f}$'}
checks:
  - {at: 0, expect: slope(P).y, near: 1.7 - sin(-3.3), within: 1e-12}
  - {always: "f(P.x, P.y) <= f(-3.3, 1.7)"}
