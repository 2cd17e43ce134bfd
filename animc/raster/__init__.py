"""The rasterizer: a display list to pixels. Start at `canvas.py`.

Each item becomes *patches*, pieces of premultiplied pixels that are composited onto a surface. A *word* is
one such pixel as a uint32, and a *level* is an opacity or a coverage as a whole number from 0 to 255.
"""
