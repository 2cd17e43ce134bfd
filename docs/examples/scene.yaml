duration: 2
objects:
  - {type: scene, file: star.yaml, area: left}
  - {type: scene, file: star.yaml, area: right, set: {theme: dark}}
