title: Fountain
duration: 6  # seconds
theme: dark
seed: 1  # Another seed gives other random numbers.

params:  # Each gets a slider in the preview.
  rate: 400  # drops a second
  speed: 10  # m/s
  spread: 12°

view: {x: [-6, 6], y: [0, 6.75]}  # metres, with y up

objects:
  - type: circle
    id: drop
    emit: {rate: rate, life: 2.2}  # This makes one object many.
    at: [0, 0.2]
    radius: random(0.03, 0.08)  # drawn once for each drop
    velocity:
      speed: speed * random(0.8, 1.1)
      angle: 90° + random(-spread, spread)
    acceleration: [0, -9.81]
    fill: mix(white, accent6, age / 1.5)  # age counts from a drop's birth.
    opacity: 1 - (age / life)^4

  - {type: text, text: "{drop.count} drops", area: top_left}
