duration: 2
theme: {stroke_width: 6}
view: {x: [-4, 4], y: [-2.25, 2.25]}
model: {P: [-3, 0.9]}
objects:
  - {type: lens, id: lens, size: 4, focal_length: 1.5}
  - {type: ray, count: 4, at: P, towards: [0, 0.9*(1 - index)]}
  - {type: point, at: P}
  - {type: point, at: lens.image(P)}
