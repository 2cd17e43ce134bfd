title: A Galton board
duration: 16
view: {x: [-9, 9], y: [-12.2, 1.4]}
forces: [{type: gravity, acceleration: 30}, {type: drag, linear: 5}]  # drag lets a ball forget its last bounce
model:
  sd: sqrt(mean(ball.x^2))
  area: 200 * pi * 0.16^2 / 0.78  # that the balls fill, with the gaps between them
objects:
  - {type: ground, points: [[-6.5, 0.5], [-6.5, -11.6], [6.5, -11.6], [6.5, 0.5]]}
  - {type: line, count: 12, at: [index - 5.5, -11.6], to: [0, 5.7], collide: true, stroke: muted, stroke_width: 2}
  - {type: circle, count: 100, at: [index % 12.5 - 6, -0.75*floor(index/12.5)], radius: 0.14,
     collide: true, fill: muted}
  - {type: circle, id: ball, emit: {rate: 16, end: 12.5}, at: ["random(-0.3, 0.3)", 1.2], velocity: [0, -6],
     radius: 0.16, collide: true, restitution: 0.4, fill: accent1}
  - {type: curve, at: [0, -11.6], range: [-6.5, 6.5], y: area / (sd*sqrt(2*pi)) * exp(-x^2 / (2*sd^2)),
     stroke: accent2, stroke_width: 5, start: 14.5, fade: 0.5}
checks:
  - {expect: sum(ball.y < -5.5), near: 200}
  # Those of a normal distribution, within about three standard errors.
  - {expect: mean(ball.x), near: 0, within: 0.45}
  - {expect: mean(abs(ball.x)) / sd, near: sqrt(2/pi), within: 0.06}
  - {expect: mean(abs(ball.x) < sd), near: 0.683, within: 0.1}
