title: A fountain of 2,000 fading discs
size: 960x540
duration: 10
fps: 25
theme: dark
view: {x: [-8, 8], y: [-4.5, 4.5]}
objects:
  - type: circle
    count: 2000
    model:
      s: (t + random(0, 3)) % 3
    at: [random(-2.5, 2.5)*s, -4 + random(5, 8)*s - 2*s^2]
    radius: 5px
    fill: choice(accent1, accent2, accent3, accent4, accent5)
    stroke: ink
    stroke_width: 0.5
    opacity: 1 - s/3
