title: Bouncing ball
duration: 6  # seconds

params:  # Each gets a slider in the preview.
  speed: 9
  angle: 70°
  g: 9.81
  bounce: {value: 0.8, min: 0, max: 1}

view: {x: [0, 10], y: [0, 5], stretch: true}  # metres, with y up
axes: {x_label: x (m), y_label: y (m)}

objects:  # Later ones are drawn on top.
  - type: circle
    id: ball  # Formulas can now read ball.x, ball.speed and so on.
    radius: 0.2
    at: [0.5, 0.5]
    velocity: {speed: speed, angle: angle}  # at the start
    acceleration: [0, -g]  # all the time
    edges: bounce
    restitution: bounce
    trail: {length: 2}

  - type: text
    text: "v = {ball.speed:.1f} m/s"  # What stands in braces is filled in.
    area: top_right
