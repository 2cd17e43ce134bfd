title: When the screen is not cleared
size: 640x400
duration: 10
fps: 60
background: [17, 43, 65]
objects:
  - type: circle
    id: ball
    radius: 20
    fill: [45, 190, 180]
    stroke: [17, 100, 110]
    stroke_width: 1
    at: [40, 200]
    velocity: [180, 250]
    edges: bounce
    trail: {every: 1/60}  # every frame's picture stays
checks:
  - {at: 1, expect: ball.x, near: 220}
  - {at: 4, expect: ball.x, near: 480}
  - {at: 10, expect: ball.x, near: 600}
