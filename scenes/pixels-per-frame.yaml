title: Pixels per frame, or per second?
size: 640x400
duration: 10
fps: 60
dt: 1/60  # --set dt=1/30 is a slower computer: only the upper ball slows down
background: [17, 43, 65]
model: {x(0): 40, step(0): 3}
events:
  - every: dt
    set:
      - {x: x + step}
      - {x: "clamp(x, 20, 620)", step: -step if x <= 20 or x >= 620 else step}
objects:
  - {type: text, at: [20, 60], anchor: left, text: 3 px a frame, font_size: 24, fill: "#ffb454"}
  - {type: rect, at: [320, 120], size: [640, 52], fill: "#ffffff12"}
  - {type: circle, at: [x, 120], radius: 20, fill: "#ffb454"}
  - {type: text, at: [20, 230], anchor: left, text: 180 px a second, font_size: 24, fill: [45, 190, 180]}
  - {type: rect, at: [320, 290], size: [640, 52], fill: "#ffffff12"}
  - {type: circle, id: ball, at: [40, 290], radius: 20, fill: [45, 190, 180], velocity: [180, 0], edges: bounce}
checks:
  - {at: 4, expect: x, near: 482}
  - {at: 10, expect: x, near: 602}
  - {at: 4, expect: ball.x, near: 480}
  - {at: 10, expect: ball.x, near: 600}
