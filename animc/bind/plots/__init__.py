"""What plots and tables need of binding: logarithmic axes, the rows of tables, and fits."""
