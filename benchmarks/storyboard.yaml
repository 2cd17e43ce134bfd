title: A derivation and its graph
size: 1080p
fps: 30
theme: {paper: "#102a43", ink: "#f0f4f8", scale: 1.2}
params: {pause: 3, lift: 0}
objects:
  - {type: text, id: heading, at: [960, 96], text: Completing the square, font_size: 72}
  - type: derivation
    id: proof
    area: [0, 170, 960, 860]
    font_size: 68
    lines: [x^2 - 2x - 3 = 0, x^2 - 2x = 3, x^2 - 2x + 1 = 4, (x - 1)^2 = 4, x - 1 = \pm 2, 'x \in \{-1, 3\}']
  - type: plot
    id: graph
    area: [980, 170, 900, 860]
    view: {x: [-3, 5], y: [-5, 5]}
    axes: {style: cross}
    objects:
      - {type: curve, id: parabola, y: (x - 1)^2 - 4 + lift, range: [-1.9, 3.9], stroke: "#f3a712"}
      - {type: circle, id: roots, count: 2, at: [4*index - 1, 0], radius: 12px, fill: "#e4572e"}
steps:
  - {show: heading, wait: pause}
  - {next: proof, wait: pause}
  - {show: graph, wait: pause}
  - {show: parabola, wait: pause}
  - {next: proof, wait: pause}
  - {next: proof, wait: pause}
  - {next: proof, wait: pause}
  - {next: proof, wait: pause}
  - {next: proof, wait: pause}
  - {show: roots, wait: pause}
  - {highlight: 'proof[5]', wait: pause}
  - {hide: roots, wait: pause}
  - {change: {lift: 1}, wait: pause}
  - {change: {lift: 0}, wait: pause}
  - {show: roots, wait: pause}
