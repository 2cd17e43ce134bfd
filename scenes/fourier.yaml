title: A square wave from circles
duration: 2*tau
params: {terms: {value: 7, min: 1, max: 40}}
view: {x: [-2.7, 7], y: [-2.5, 2.8]}
model:
  pen: arm[terms - 1].tip
objects:
  - type: group
    id: arm
    count: round(terms)
    model:
      k: 2*index + 1
      base: arm[index - 1].tip if index > 0 else [0, 0]
      tip: base + polar(4/(pi*k), k*t)
    objects:
      - {type: circle, at: base, radius: 4/(pi*k), stroke: muted, stroke_width: 1.5}
      - {type: line, from: base, to: tip, stroke: accent1}
  - {type: line, from: pen, to: [2.8, pen.y], dash: 6, stroke: muted, stroke_width: 2}
  - type: curve
    y: 4/pi*sum(sin(arm.k*(t - 2.5*(x - 2.8)))/arm.k)
    range: [2.8, 6.8]
    stroke: accent2
  - {type: circle, at: [2.8, pen.y], radius: 7px, fill: accent2}
  - {type: text, area: top_left, text: Circles add up to a square wave, font_size: 40, bold: true}
  - {type: text, area: top_right, text: '$\frac{4}{\pi} \sum_{k\ \text{odd}} \frac{\sin kt}{k}$', font_size: 38}
checks:  # Leibniz's series, whose error is below its next term
  - {at: pi/2, expect: pen.y, near: 1, within: 4/(pi*(2*terms + 1))}
