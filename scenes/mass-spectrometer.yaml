title: A mass spectrometer
duration: 6
clock: time * 0.75e-6
params: {B: {value: 0.15, min: 0.14, max: 0.3}}
view: {x: [-0.08, 0.28], y: [-0.07, 0.13]}
forces: [{type: magnetic, field: B if y > 0 else 0}]
model: {v: 1e5, q: 1.602e-19, u: 1.6605e-27, A(n): 12 + n, radius(n): A(n)*u * v / (q*B)}
objects:
  - {type: rect, at: [0.1, 0], anchor: bottom, size: [0.5, 0.2], fill: "rgba(accent1, 0.08)"}
  - {type: circle, count: 48, at: "[index % 12 - 2.2, floor(index/12) + 0.6] * 0.03", radius: 3px, fill: muted}
  - {type: ground, from: [-0.1, 0], to: [-0.006, 0], side: bottom, collide: false}
  - {type: ground, from: [0.006, 0], to: [0.3, 0], side: bottom, collide: false}
  - {type: circle, id: ion, count: 3, at: [0, -0.06], velocity: [0, v], mass: A(index)*u, charge: q,
     radius: 8px, fill: "[accent2, accent3, accent4][index]", trail: true,
     events: [{when: self.y < 0 and self.vy < 0, set: {self.velocity: [0, 0]}}]}
  - {type: text, count: 3, at: [2*radius(index), -0.012], text: '{A(index)}', fill: "ion[index].fill"}
  - {type: text, at: [2*radius(1), -0.024], text: Isotopes of carbon}
  - {type: text, at: [0.06, -0.035], font_size: 40, text: '$r = \dfrac{mv}{qB}$'}
  - {type: text, area: top_right, box: true, text: '$B = \val{B}$ T, out of the screen'}
checks:
  - {expect: "ion[0].x", near: 2*radius(0)}
  - {expect: "ion[2].x", near: 2*radius(2)}
