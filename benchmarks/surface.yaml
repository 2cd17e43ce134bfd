title: A turning surface
size: 1080p
duration: 6
fps: 30
background: "#102a43"
view: {x: [-3, 3], y: [-3, 3], z: [-1.5, 1.5], azimuth: 30° + 20°*t, elevation: 25°}
axes: true
objects:
  - {type: surface, z: sin(x)*cos(y), resolution: 48, mesh: 48, fill: "#17bebb"}
