duration: 1.5
view: {x: [-4, 4], y: [-2.25, 2.25]}
objects:
  - type: grid
    cells: [96, 54]
    boundary: free
    model: {u'': 4*laplace(u), u(0): 6*exp(-8*((x + 1)^2 + y^2))}
    fill: colormap(coolwarm, 0.5 + u)
