title: Twenty dominoes
view: {x: [front - 0.14, front + 0.14], y: [-0.045, 0.1125]}
forces: [{type: gravity}]
model: {fallen: sum(domino.rotation < -45°), front: 0.06 - 0.018*sum(domino.rotation)}
objects:
  - {type: ground, id: table, from: [-1, 0], to: [1, 0], friction: 0.8}
  - {type: circle, at: [-0.05, 0.04], radius: 0.005, mass: 0.004, velocity: [0.6, 0.4], rigid: true, fill: accent2}
  - type: rect
    id: domino
    count: 20
    at: [0.03 * index, 0.1]
    size: [0.008, 0.05]
    mass: 0.01
    rigid: true
    rest_on: table
    friction: 0.2
    fill: mix(accent7, accent3, index / 19)
  - {type: text, area: top, font_size: 40, bold: true, text: "Fallen: {fallen:2d} of 20"}
steps:
  - {say: Each domino topples the next. This is eight times slower than life., run: 1.1, speed: 1/8}
  - {change: {view.x: [-0.04, 0.68], view.y: [-0.115, 0.29]}, duration: 1.5}
checks:
  - {expect: fallen, near: 20}
  - {expect: "domino[5].rotation", near: -acos(0.008 / 0.03), within: 0.02}  # each lies flat on the next
