title: Looping the loop
params: {h: {value: 2.5, min: 1, max: 2.9}}  # in radii
forces: [{type: gravity}]
model: {R: 2, g: 9.81, potential: ball.mass * g * ball.y}  # R and heights are those of the ball's centre
objects:
  - type: panel
    area: [0, 0, 68%, 88%]
    view: {x: [-8.2, 4], y: [-0.6, 6.4]}
    objects:
      - {type: line, at: [-7.1, h*R], to: [7.1, 0], stroke: muted, dash: 8, label: '$h = \val{h}\,R$'}
      - {type: arrow, at: [0, R], vector: "polar(R, -30°)", stroke: muted, label: {text: $R$, side: above}}
      - {type: path, id: rail, d: M -7.2 6 A 6.2 6.2 0 0 1 -1 -0.2 H 0 a 2.2 2.2 0 0 1 0 4.4 a 2.2 2.2 0 0 1 0 -4.4 H 9}
      - {type: circle, id: ball, at: [-1 - sqrt(36 - (6 - h*R)^2), 6], radius: 0.2, rest_on: rail, trail: true}
  - type: plot
    area: [68%, 0, 32%, 88%]
    y_label: Energy in J
    series: [{bar: potential, label: Potential}, {bar: ball.kinetic_energy, label: Kinetic}]
steps:
  - {say: 'Without friction, a start at 2.5 radii is just enough.', run: 3.6, speed: 0.5}
  - {say: 'From the height of the top, the ball falls off.', rerun: {h: 2}, run: 3.1, speed: 0.5}
checks:
  - {always: abs(potential + ball.kinetic_energy - g*h*R) < 1e-5}
  - {always: ball.y < R or ball.x < -2.5 or abs(length(ball.normal) - g*(2*h + 1 - 3*ball.y/R)) < 1e-4}
