title: Aliens
size: 600x600
duration: 16.5  # one round: 600 px and an alien's height
background: deepskyblue
objects:
  - type: image
    id: alien
    count: 30
    file: images/alien.png
    size: 60
    at: [random(30, 570), random(-30, 630)]
    velocity: [0, 40]
    edges: {bottom: wrap}
checks:
  - {always: alien.count == 30}
  - {always: min(alien.y) > -30.001 and max(alien.y) < 630.001}
