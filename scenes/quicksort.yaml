# The record comes from: animc trace programs/quicksort.py
title: Quicksort
data: {run: {file: programs/quicksort.trace.json, rate: 2.5}}
fps: 20
objects:
  - {type: code, file: programs/quicksort.py, marker: run.trace.line}
  - type: array
    values: run.a
    pointers: {i: run.i, j: run.j}
    fill: >-
      accent2 if "pivot" in run and value == run.pivot else
      paper if "low" in run and not run.low <= index <= run.high else none
  - {type: variables, of: run}
checks: [{expect: 'run.a == [1, 2, 5, 7, 8, 9]'}]
