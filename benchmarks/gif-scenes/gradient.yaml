title: A ball bouncing in front of a sunset
size: 960x540
duration: 10
fps: 25
background: {gradient: ["#14286e", "#c8649b", "#faaa6e"], angle: 70°}
objects:
  - type: circle
    at: [700, 330]
    radius: 150
    fill: {gradient: ["#fffac8", "#fffac800"], radial: true}
  - type: circle
    at: [60 + 84*t, 480 - 400*abs(sin(2*t))]
    radius: 30
    fill: "#e4572e"
