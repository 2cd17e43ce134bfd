title: Bouncing image
size: 640x480
duration: 10
fps: 60
background: "#1d4ed8"
objects:
  - type: image
    id: smiley
    file: images/smiley.png
    at: [21, 21]  # its centre: it starts in the corner
    velocity: [120, 120]
    edges: bounce
    trail: {length: 4, stroke: "#ffffffb0", stroke_width: 2, dash: [6, 6]}
checks:
  - {at: 4, expect: smiley.x, near: 501}
  - {at: 4, expect: smiley.y, near: 417}
  - {at: 10, expect: smiley.x, near: 25}
  - {at: 10, expect: smiley.y, near: 345}
