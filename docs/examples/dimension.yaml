duration: 2
theme: {font_size: 56, stroke_width: 6}
view: {x: [-1, 8], y: [-1.4, 3.6]}
objects:
  - {type: polygon, id: wedge, points: [[0, 0], [6, 0], [6, 2.5]]}
  - {type: dimension, of: wedge, label: '{self.length:.0f} m'}
  - {type: dimension, of: wedge, side: right, label: $h$}
  - {type: dimension, from: [6, 2.5], to: [0, 0], gap: 40px, label: '{self.length:.1f} m', stroke: accent2}
