title: Heat flows through copper
duration: 4
fps: 20
simulate: 16
dt: 1/5
view: {x: [0, 0.16], y: [0, 0.09]}  # in metres
objects:
  - type: grid
    id: plate
    cells: [64, 36]
    boundary: free
    model: {T': 1.17e-4*laplace(T), T(0): 20, near(a): 'length([x - a, y - 0.04]) < 0.0115'}
    fixed: [{where: near(0.04), set: {T: 100}}, {where: near(0.12), set: {T: 0}}]
    fill: colormap(inferno, 0.08 + T/115)
  - {type: field, contours: 'sample(plate.T, [x, y])', levels: [15, 35, 55, 75], stroke: 'rgba(white, 0.6)'}
  - {type: circle, at: [0.04, 0.04], radius: 0.014, fill: '#fff3c4', label: {text: 100 °C, side: inside}}
  - {type: circle, at: [0.12, 0.04], radius: 0.014, fill: '#9fd8ff', label: {text: 0 °C, side: inside}}
  - {type: text, area: top, text: 'A copper plate after {t:.0f} s', box: true}
checks: [{expect: 0 <= min(plate.T) and max(plate.T) <= 100}]
