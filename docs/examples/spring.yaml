duration: 2
theme: {stroke_width: 8}
model: {x: 900 + 100*cos(pi*t)}
objects:
  - {type: spring, from: [100, 360], to: [x, 360], coils: 8, radius: 70}
  - {type: rect, at: [x, 360], size: 200, anchor: left}
