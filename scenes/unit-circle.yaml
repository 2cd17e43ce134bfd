title: The unit circle draws a sine
duration: 8
hold: 1
view: {x: [-3.2, 7.3], y: [-2.6, 3.2]}
params: {centre: [-1.8, 0]}
model:
  θ: 2*pi * t / duration
  P: centre + polar(1, θ)
objects:
  - {type: text, text: The unit circle draws a sine, area: top, bold: true, font_size: 40}
  - {type: arc, at: centre, radius: 0.3, angle: [0, θ], fill: "mix(paper, accent3, 0.25)", stroke: accent3}
  - {type: line, at: centre, from: [-1, 0], to: [1, 0], stroke: muted, stroke_width: 2}
  - {type: circle, at: centre, radius: 1, stroke: ink}
  - {type: arrow, to: [6.8, 0], stroke: muted, stroke_width: 2, label: $\theta$}
  - {type: arrow, from: [0, -1.3], to: [0, 1.45], stroke: muted, stroke_width: 2, label: $\sin\theta$}
  - type: group
    count: 4
    at: [(index + 1) * pi/2, 0]
    objects:
      - {type: line, from: [0, -6px], to: [0, 6px], stroke: muted, stroke_width: 2}
      - {type: text, text: '$\val{90*(index + 1)}°$', at: [0, -1.35], font_size: 26, fill: muted}
  - {type: curve, y: sin(x), range: [0, θ], stroke: accent1}
  - {type: line, from: P, to: [θ, P.y], stroke: muted, stroke_width: 2, dash: 7}
  - {type: line, from: centre, to: P}
  - {type: line, from: [P.x, 0], to: P, stroke: accent2, stroke_width: 5}
  - {type: line, from: [θ, 0], to: [θ, P.y], stroke: accent2, stroke_width: 5}
  - {type: circle, count: 2, at: "[[P.x, θ][index], P.y]", radius: 8px, fill: accent1}
  - {type: text, text: '$\sin\val{degrees(θ):d}° = \val{P.y:.2f}$', area: bottom, font_size: 40}
checks:
  - {at: 2/3, expect: P.y, near: 0.5, within: 1e-12}
  - {at: 6, expect: P.y, near: -1, within: 1e-12}
