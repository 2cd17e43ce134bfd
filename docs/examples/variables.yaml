data: {run: {file: ../../scenes/programs/quicksort.trace.json, rate: 8}}
duration: 2
objects:
  - {type: variables, of: run, font_size: 64}
