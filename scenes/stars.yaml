title: Falling stars
size: 600x600
duration: 12
fps: 60
background: {gradient: ["#0b1560", "#1f46d6"], angle: -90°}
view: {x: [0, 100], y: [0, 100]}
objects:
  - type: star
    id: star
    count: 50
    tips: 6
    radius: random(3, 8)
    fill: hsl(random(0, 360), 90, random(55, 75))
    at: [random(0, 100), random(0, 100)]
    velocity: [0, -10]
    spin: random(-200°, 200°)
    edges: wrap
checks:
  - {always: star.count == 50}
  - {always: min(star.y + star.radius) > -0.001}
