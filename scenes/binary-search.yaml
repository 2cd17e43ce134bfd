title: Binary search
data: {run: {file: programs/binary_search.trace.json, rate: 1.5}}  # from: animc trace programs/binary_search.py
objects:
  - {type: code, file: programs/binary_search.py, marker: run.trace.line}
  - type: array
    values: run.a
    pointers: {low: run.low, mid: run.mid, high: run.high}
    fill: >-
      accent3 if "found" in run and index == run.found else
      none if run.low <= index <= run.high else paper
  - {type: variables, of: run, names: [target, low, mid, high, found]}
checks: [{expect: 'run.a[run.found] == 42'}]
