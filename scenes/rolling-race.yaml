title: A race of a hoop, a disc and a sphere
duration: 4.7
params: {slope: {value: 8°, min: 4°, max: 10°}}
view: {x: [-1.2, 11.6], y: [-6.5, 0.7]}
forces: [{type: gravity}]
model: {foot: "polar(10, -slope)", a(k): 9.81*sin(slope) / (1 + k)}
objects:
  - {type: ground, id: lane, count: 3, at: [0, -0.7 - 1.85*index], to: foot*1.4, from: -foot/20, friction: 1}
  - {type: circle, id: hoop, at: [0.1, 0], radius: 0.45, rigid: true, inertia: hoop, rest_on: "lane[0]"}
  - {type: circle, id: disc, at: [0.1, -1.85], radius: 0.45, rigid: true, inertia: disc, rest_on: "lane[1]"}
  - {type: circle, id: sphere, at: [0.1, -3.7], radius: 0.45, rigid: true, inertia: sphere, rest_on: "lane[2]"}
  - {type: text, at: [0, -1.25], anchor: left, rotation: -slope, fill: accent1, text: 'Hoop, $I = mr^2$'}
  - {type: text, at: [0, -3.1], anchor: left, rotation: -slope, fill: accent2, text: 'Disc, $I = \tfrac12 mr^2$'}
  - {type: text, at: [0, -4.95], anchor: left, rotation: -slope, fill: accent3, text: 'Sphere, $I = \tfrac25 mr^2$'}
  - {type: text, area: top_right, font_size: 40, text: '$a = \dfrac{g \sin\theta}{1 + I/mr^2}$'}
checks:
  - {at: 3, expect: hoop.speed, near: 3*a(1)}
  - {at: 3, expect: disc.speed, near: 3*a(1/2)}
  - {at: 3, expect: sphere.speed, near: 3*a(2/5)}
  - {always: abs(abs(disc.spin)*disc.radius - disc.speed) < 1e-6}
