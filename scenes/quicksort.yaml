title: Quicksort
data: {run: {file: programs/quicksort.trace.json, rate: 3}}  # from: animc trace programs/quicksort.py
objects:
  - {type: code, file: programs/quicksort.py, marker: run.trace.line}
  - type: array
    values: run.a
    pointers: {i: run.i, j: run.j}
    glide: 0.3
    fill: >-
      accent2 if "pivot" in run and value == run.pivot else
      paper if "low" in run and not run.low <= index <= run.high else none
  - {type: variables, of: run}
checks: [{expect: 'run.a == [1, 2, 5, 7, 9]'}]
