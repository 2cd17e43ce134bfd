title: Oblique throw
size: 800x400
duration: 6
fps: 60
dt: 0.1
integrator: symplectic_euler  # the classroom loop: first the velocity, then the position
background: darkgreen
params: {v: 32, alpha: 50°, g: 9.81}
view: {x: [-3, 104], y: [-3, 40]}  # with room for the whole ball
axes: {x_label: x in m, y_label: y in m}
objects:
  - type: image
    id: ball
    file: images/football.png
    size: 30px
    velocity: {speed: v, angle: alpha}
    acceleration: [0, -g]
    spin: -200°
    trail: {stroke: gold, stroke_width: 3, dash: [8, 6]}
events:
  - {when: ball.y < 0, stop: true}
checks:
  - {at: 2.5, expect: ball.x, near: 51.423009, within: 1e-6}
  - {at: 2.5, expect: ball.y, near: 29.401055, within: 1e-6}
