duration: 2
objects:
  - {type: image, file: ../../scenes/images/football.png, count: 3, size: 140 + 100*index,
     at: [230 + 370*index, 360], rotation: t}
