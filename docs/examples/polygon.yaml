duration: 2
objects:
  - {type: polygon, points: [[120, 560], [620, 560], [620, 160]]}
  - {type: polygon, at: [940, 360], sides: 6, radius: 220}
