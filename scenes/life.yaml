title: The Game of Life
duration: 8
theme: dark
view: {x: [0, 80], y: [0, 45]}
objects:
  - type: grid
    id: world
    cells: [80, 45]
    boundary: wrap
    smooth: false
    model: {alive(0): random() < 0.3, glow(0): 0, n: neighbors(alive)}
    events:
      - every: 0.1
        set: {alive: n == 3 or (alive and n == 2), glow: 'max(alive, 0.75*glow)'}  # the dead fade away
    fill: colormap(magma, 0.95 if alive else 0.06 + 0.3*glow)
  - {type: text, area: top, text: 'A cell is born with 3 neighbours, and survives with 2 or 3', box: true}
  - {type: text, area: bottom_right, text: '{sum(world.alive)} alive', box: true}
checks: [{expect: 0.05 < mean(world.alive) < 0.3}]
