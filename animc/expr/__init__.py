"""The formula language: parsing, the graph of operations, and its compilation to Python.

`tokens` and `parser` turn text into a syntax tree. `bind` resolves its names into `values` made of `graph`
nodes, with the built-in `functions`. `program` compiles nodes to a function of the `state`.
"""
