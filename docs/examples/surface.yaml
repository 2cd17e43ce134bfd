duration: 2
view: {x: [-2, 2], y: [-2, 2], z: [-1, 1]}
objects:
  - {type: surface, z: sin(2*x - t)*cos(y), fill: "colormap(viridis, (z + 1)/2)"}
