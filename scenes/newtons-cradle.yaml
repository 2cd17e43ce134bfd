title: Newton's cradle
duration: 8
clock: time / 2
params: {lifted: {value: 2, min: 1, max: 4}, swing: {value: 35°, min: 10°, max: 45°}}
view: {x: [-0.36, 0.36], y: [-0.36, 0.045]}
forces: [{type: gravity}]
model: {L: 0.3, d: 0.06, hook(n): "[(n - 2)*d, 0]", v0: sqrt(2 * 9.81 * L * (1 - cos(swing)))}
objects:
  - {type: ground, from: [-0.18, 0], to: [0.18, 0]}
  - type: circle
    id: ball
    count: 5
    at: hook(index) + polar(L, -90° - (swing if index < lifted else 0))
    radius: d / 2
    rigid: true
    restitution: 1
    mark: false
    fill: {gradient: ["mix(accent1, white, 0.6)", accent1], radial: true}
  - {type: rope, count: 5, between: ["hook(index)", "ball[index]"], stroke_width: 2}
checks:
  # After the first impact, as many fly off as came in, and the rest hang still.
  - {at: 0.45, expect: sum(ball.speed > 1e-6), near: lifted}
  - {always: abs(sum(ball.speed^2 / 2 + 9.81*(ball.y + L)) - lifted * v0^2 / 2) < 1e-6}
