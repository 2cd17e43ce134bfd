"""Executors: a pool of processes, and a Dask cluster."""
