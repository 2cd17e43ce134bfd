duration: 2
objects:
  - {type: star, at: [380, 380], radius: 240, rotation: 180°, fill: gold}
  - {type: star, at: [920, 360], tips: 12, radius: 220, inner_radius: 160}
