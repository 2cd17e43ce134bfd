title: Resonance on logarithmic axes
params: {Q: {value: 2, min: 0.5, max: 50}, f0: 100}
model:
  A(f): 1/sqrt((1 - (f/f0)^2)^2 + (f/f0/Q)^2)
objects:
  - type: plot
    title: 'A driven oscillator with $Q = \val{Q:.0f}$'
    axes: {x_scale: log, y_scale: log}
    view: {x: [10, 1000], y: [0.01, 100]}
    x_label: driving frequency in Hz
    y_label: amplitude / static deflection
    objects:
      - {type: curve, id: fall, y: (f0/x)^2, range: [60, 1000], stroke: muted, stroke_width: 2.5, dash: 8}
      - {type: text, id: law, at: [200, 0.07], fill: muted, text: '$\propto 1/f^2$'}
      - {type: curve, id: response, y: A(x), stroke: accent1}
      - {type: circle, id: peak, at: [f0, A(f0)], radius: 8px, fill: accent2,
         label: {text: '{A(f0):.0f} times as far', side: above_right}}
steps:
  - {say: 'Driven slowly, the mass just follows the force.', show: response}
  - {say: At its own frequency it swings Q times as far., show: peak}
  - {say: Less damping makes the peak higher and narrower., change: {Q: 30}, duration: 3}
  - {say: Far above it the curve is a straight line., show: [fall, law]}
checks:
  - {expect: peak.y, near: 2, at: 0}
  - {expect: A(100*f0), near: 1e-4, within: 1e-7, at: 0}
