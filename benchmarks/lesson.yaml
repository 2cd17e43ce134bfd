title: Damped oscillation
size: 1080p
duration: 10
fps: 60
dt: 0.001
integrator: symplectic_euler
theme: {paper: "#102a43", ink: "#f0f4f8"}
view: {x: [-8, 8], y: [-4.5, 4.5]}
model: {y'': (-4*y - 0.1*y')/0.5, y(0): 0.8}
objects:
  - {type: line, count: 11, from: [index - 7, -3], to: [index - 7, 3], stroke: "#486581", stroke_width: 1}
  - {type: line, count: 5, from: [-7, 1.5*index - 3], to: [3, 1.5*index - 3], stroke: "#486581", stroke_width: 1}
  - {type: text, count: 11, at: [index - 7, -3.3], text: "{index}", font_size: 30}
  - {type: text, count: 5, at: [-7.45, 1.5*index - 3], text: "{index/2 - 1:.1f}", font_size: 30}
  - {type: text, at: [0, 3.95], text: Damped oscillation, font_size: 60}
  - {type: group, at: [t - 7, 3*y], trail: {stroke: "#f3a712", stroke_width: 3}}
  - {type: line, from: [5.5, 3.3], to: [5.5, 3*y], stroke_width: 3}
  - {type: circle, at: [5.5, 3*y], radius: 0.4, fill: "#e4572e"}
  - {type: text, at: [4.5, -3.7], anchor: left, text: "y = {y:.2f} m", font_size: 40}
