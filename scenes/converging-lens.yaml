title: A converging lens
params: {u: {value: 5, min: 0.5, max: 7}, f: {value: 2, min: 1, max: 3}}
view: {x: [-8, 8], y: [-4.4, 3.6]}
model: {P: [-u, 1], image: lens.image(P)}
objects:
  - {type: line, to: [1, 0], extend: true, stroke: muted, stroke_width: 1.5}
  - {type: lens, id: lens, size: 6, focal_length: f}
  - {type: point, count: 2, at: [(2*index - 1)*f, 0], label: F}
  - {type: ray, id: parallel, at: P, virtual: u < f}
  - {type: ray, id: central, at: P, towards: [0, 0], virtual: u < f}
  - {type: arrow, from: [-u, 0], to: P, stroke: accent1, stroke_width: 6}
  - {type: arrow, id: picture, from: [image.x, 0], to: image, stroke: accent3, stroke_width: 6}
  - {type: dimension, from: [0, -1.8], to: [-u, -1.8], gap: 0, label: $u$}
  - {type: dimension, id: v, from: [0, -2.6], to: [image.x, -2.6], gap: 0, label: $v$}
  - {type: text, area: top_right, font_size: 40, text: '$\dfrac{1}{u} + \dfrac{1}{v} = \dfrac{1}{f}$'}
steps:
  - {say: A ray parallel to the axis goes on through the focal point., show: parallel}
  - {say: A ray through the middle goes straight on., show: central}
  - {say: Where they meet is a real image., show: [picture, v]}
  - {say: The image runs away as the object nears the focal point., change: {u: 1.45*f}, duration: 2.5}
  - {say: 'Inside it, $v$ is negative and the image is virtual.', change: {u: 0.62*f}, duration: 2.5}
checks:
  - {at: 0, expect: 1/u + 1/image.x, near: 1/f}
  - {at: 0, expect: "cross(image - parallel.tip, parallel.direction)", near: 0}
