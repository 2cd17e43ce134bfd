# Its golden is in format 1, which every release must keep reading. Never record it again.
size: 90x62
duration: 1
fps: 10
background: [17, 43, 65]
model:
  x': 50
  x(0): 10
  twice: 2*x
objects:
  - {type: rect, at: [round(x), 20], size: [12, 8], fill: [45, 190, 180]}
  - type: rect
    id: flake
    emit: {rate: 5, life: 0.45}
    at: [10 + 14*index, 40]
    velocity: [0, 20]
    size: [6, 6]
    fill: [230, 57, 70]
