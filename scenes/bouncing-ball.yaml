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
    trail: {length: 0.6, stroke: "rgba(45, 190, 180, 0.35)", stroke_width: 40}
  - {type: text, area: top, text: "x = {ball.x:.0f} px", font_size: 22, fill: muted}
checks:
  - {at: 1, expect: ball.x, near: 220}
  - {at: 4, expect: ball.x, near: 480}
  - {at: 10, expect: ball.x, near: 600}
