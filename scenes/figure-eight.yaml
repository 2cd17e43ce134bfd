title: Three bodies on a figure eight
duration: 6.32591398  # one period, so the video loops
dt: duration/1000
theme: dark
params:  # Chenciner and Montgomery's orbit, with G = m = 1
  r: [0.97000436, -0.24308753]
  v: [-0.93240737, -0.86473146]
view: {x: [-1.3, 1.3], y: [-0.6, 0.7]}
forces: [{type: attraction, strength: 1}]
objects:
  - type: circle
    id: star
    count: 3
    at: "[r, -r, [0, 0]][index]"
    velocity: v if index == 2 else -v/2
    radius: 0.045
    fill: "[accent1, accent2, accent3][index]"
    trail: {length: 1.9, stroke_width: 6}
  - {type: text, area: top, text: Three equal masses on one path, font_size: 40, bold: true}
checks:
  - {at: end, expect: "star[0].at", near: r, within: 1e-7}
  - {always: length(mean(star.at)) < 1e-9}
