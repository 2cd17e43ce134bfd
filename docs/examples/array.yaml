duration: 2
objects:
  - type: array
    values: [2, 5, 8, 12, 16, 23]
    pointers: {low: 1, mid: 3, high: 5}
    fill: accent2 if value == 12 else paper if index < 1 else none
