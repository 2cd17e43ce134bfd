title: Fountain
size: 500x500
duration: 10
fps: 60
dt: 1/60
integrator: symplectic_euler
background: [235, 235, 235]
objects:
  - type: circle
    id: drop
    emit: {rate: 60}
    at: [250, 70]
    velocity: 60 * [random(-1, 1), random(-2, 0)]  # from px a frame to px a second
    acceleration: [0, 0.05 * 60^2]
    radius: 10
    fill: [107, 142, 35]
    stroke: black
    stroke_width: 1
    opacity: lifespan / 255
    model: {lifespan(0): 255}
    events:
      - {every: dt, set: {lifespan: "lifespan - random(0.5, 1)"}}
      - {when: lifespan <= 0, remove: true}
checks:
  - {at: 10, expect: drop.count, near: 255 / 0.75, within: 8}
