title: The Mandelbrot set
duration: 12
theme: dark
params: {n: {value: 100, min: 10, max: 500}}
view: {x: [-2.9, 1.5], y: [-1.2375, 1.2375]}
model:
  escapes(c): escape(z^2 + c, z, 0, abs(z) > 2, n)
  shade(k): colormap(magma, (k/n)^0.6) if k < n else black
  turn: exp(2i*pi*(0.05 + 0.45*t/duration))
  c: 0.97*turn/2 - (0.97*turn)^2/4          # just inside the rim of the heart
  orbit(k): iterate(z^2 + c, z, 0, k)
objects:
  - {type: field, fill: shade(escapes(x + y*1i))}
  - {type: line, count: 40, from: orbit(index + 1), to: orbit(index + 2), stroke: accent1, stroke_width: 1.5}
  - {type: circle, count: 40, at: orbit(index + 2), radius: 3px, fill: white}
  - {type: circle, at: c, radius: 7px, fill: accent2}
  - {type: text, area: top_left, font_size: 44, fill: white, text: '$z \to z^2 + c$'}
  - {type: text, area: bottom_left, fill: white, text: '$c = \val{c:.2f}$'}
checks:
  - {at: 0, expect: '[escapes(1), escapes(-2), escapes(1i)]', near: '[3, n, n]'}
  - always: escapes(c) == n
