title: Falling stars
size: 1080p
duration: 10
fps: 60
background: "#102a43"
view: {x: [-8, 8], y: [-4.5, 4.5]}
params: {colors: ["#e4572e", "#f3a712", "#29bf12", "#17bebb", "#a06cd5"]}
objects:
  - type: star
    count: 50
    model: {spread(step): index*step % 1}
    tips: 6
    at: [16*spread(0.6180339887) - 8, (11*spread(0.7548776662) - t) % 11 - 5.5]
    radius: 0.25 + 0.5*spread(0.5698402910)
    inner_radius: self.radius/sqrt(3)
    rotation: (240°*spread(0.4142135624) - 120°)*t
    fill: colors[index % 5]
