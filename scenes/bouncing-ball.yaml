title: Bouncing ball
size: 640x400
duration: 10
fps: 60
background: [17, 43, 65]
objects:
  - type: circle
    id: ball
    radius: 20
    fill: [45, 190, 180]
    at: [40, 200]
    velocity: [180, 0]  # px a second, whatever the frame rate
    edges: bounce
checks:
  - {at: 1, expect: ball.x, near: 220}
  - {at: 4, expect: ball.x, near: 480}
  - {at: 10, expect: ball.x, near: 600}
