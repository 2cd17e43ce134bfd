# The record comes from: animc trace programs/quicksort.py
title: Quicksort
data: {run: {file: programs/quicksort.trace.json, rate: 2}}
hold: 1
objects:
  - {type: code, file: programs/quicksort.py, marker: run.trace.line}
  - type: array
    values: run.a
    pointers: {i: run.i, j: run.j}
    fill: none if "low" not in run else accent2 if "pivot" in run and index == run.high else none if run.low <= index <= run.high else paper
  - {type: variables, of: run}
checks:
  - {expect: 'run.a == [1, 2, 4, 5, 7, 8, 9]'}
