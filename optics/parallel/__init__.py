"""Spreading a run over worker processes, a Dask cluster or shards, with one writer of what it learns."""
