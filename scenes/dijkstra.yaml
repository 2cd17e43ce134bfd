# The record comes from: animc trace programs/dijkstra.py
title: Dijkstra's algorithm
data: {run: {file: programs/dijkstra.trace.json, rate: 2.5}}
objects:
  - {type: code, file: programs/dijkstra.py, lines: [11, 20], marker: run.trace.line}
  - type: network
    links: run.graph
    label: '{run.dist[node]}'
    fill: paper if node in run.todo else accent2 if node == run.u and run.trace.line > 14 else accent1
    stroke: accent2 if run.trace.line > 17 and tail == run.u and head == run.v else accent1 if run.prev[head] == tail else mix(paper, muted, 0.4)
  - {type: variables, of: run, names: [todo, u, v, w]}
checks: [{expect: 'run.dist["F"]', near: 2 + 3 + 2 + 1 + 4}]
