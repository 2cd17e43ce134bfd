title: The slope of a curve
duration: 8  # seconds

params: {a: 2, b: 0.7}  # Each gets a slider in the preview.

model:
  f(x): a*sin(b*x)  # Put your own function here.
  p: -4*cos(2*pi*t/duration)  # where the tangent touches
  slope: (f(p + 0.0001) - f(p - 0.0001)) / 0.0002

view: {x: [-6, 6], y: [-3, 3]}
axes: {x_label: $x$, y_label: $y$}

objects:  # Later ones are drawn on top.
  - {type: curve, y: f(x), stroke: accent1, stroke_width: 5}

  - type: group  # What is in it moves and turns together.
    at: [p, f(p)]
    rotation: atan(slope)
    objects:
      - {type: line, from: [-2, 0], to: [2, 0], stroke: accent2, stroke_width: 4}
      - {type: circle, radius: 10px, fill: accent2}

  - type: text
    text: '$\frac{dy}{dx} = \val{slope:.2f}$'  # LaTeX stands between $ signs, in single quotes.
    area: top_right
    box: true
