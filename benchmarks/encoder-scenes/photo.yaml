title: An arrow over a photograph
size: 1080p
duration: 10
params: {pan: 0}
objects:
  - {type: image, file: photo.jpg, at: [960 - pan*t, 540], size: 2200}
  - {type: arrow, from: [300, 800], to: [700 + 200*t, 400], stroke: accent2, stroke_width: 10}
