title: Many fountains
size: 640x480
duration: 12
fps: 60
dt: 1/60
integrator: symplectic_euler
background: [235, 235, 235]
objects:
  - type: group
    count: 4
    at: "[[320, 70], [120, 170], [520, 130], [400, 290]][index]"
    model: {begins: "[0, 1.5, 3, 4.5][index]"}
    objects:
      - type: group
        id: drop
        emit: {rate: 60, start: begins}
        velocity: 60 * [random(-1, 1), random(-2, 0)]  # from px a frame to px a second
        acceleration: [0, 0.05 * 60^2]
        stroke: black
        stroke_width: 1
        opacity: lifespan / 255
        model: {lifespan(0): 255, square: "choice(0, 1)"}
        events:
          - {every: dt, set: {lifespan: "lifespan - random(0.5, 1)"}}
          - {when: lifespan <= 0, remove: true}
        objects:
          - {type: circle, visible: not square, radius: 10, fill: [107, 142, 35]}
          - {type: rect, visible: square, size: 20, fill: [204, 53, 100], rotation: "60° + 60 * random(0.02, 0.1) * age"}
checks:
  - {at: 2, expect: drop.count, near: 121 + 31}
  - {at: 12, expect: drop.count, near: 4 * 255 / 0.75, within: 16}
