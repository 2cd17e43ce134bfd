title: The Doppler effect
duration: 6
params:
  c: 2.2
  v: {value: 1.4, min: 0, max: 3.3}
view: {x: [-8, 8], y: [-4.5, 4.5]}
objects:
  - type: circle
    id: crest
    emit: {rate: 3, life: 5}
    at: source.at
    velocity: [0, 0]  # a crest stays centred where it was sent
    radius: c*age
    stroke: accent1
    opacity: 1 - age/life
  - {type: circle, id: source, at: [-5, 0], velocity: [v, 0], radius: 0.2, fill: accent2}
  - {type: arrow, at: source.at, vector: source.velocity, stroke: accent2}
  - {type: text, area: top, text: '$v/c = \val{v/c:.2f}$', font_size: 40, box: true}
checks:  # the wavelength ahead of the source
  - {at: 2, expect: "crest[0].x + crest[0].radius - crest[1].x - crest[1].radius", near: (c - v)/3}
