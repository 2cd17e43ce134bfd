duration: 2
theme: {font_size: 64, stroke_width: 6}
view: {x: [-1, 7], y: [-1, 4]}
params: {A: [0, 0], B: [6, 0], C: [6, 3.4]}
objects:
  - {type: angle, points: [B, A, C], radius: 1.4, label: '{degrees(self.angle):.1f}°'}
  - {type: angle, points: [A, B, C], radius: 1}
  - {type: angle, points: [A, C, B], radius: 0.8, label: $\gamma$}
  - {type: polygon, points: [A, B, C], stroke: ink}
