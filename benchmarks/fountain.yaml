title: Fountain
size: 1080p
duration: 10
fps: 60
background: "#102a43"
view: {x: [-8, 8], y: [-4.5, 4.5]}
params: {colors: ["#e4572e", "#f3a712", "#29bf12", "#17bebb", "#a06cd5"]}
objects:
  - type: circle
    count: 2000
    model:
      spread(step): index*step % 1
      flight: (t + 3*spread(0.6180339887)) % 3
    at: [(5*spread(0.7548776662) - 2.5)*flight, -4 + (5 + 3*spread(0.5698402910))*flight - 2*flight^2]
    radius: 10px
    fill: colors[index % 5]
    stroke: "#f0f4f8"
    stroke_width: 1
    opacity: 1 - flight/3
