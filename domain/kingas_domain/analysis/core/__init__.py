"""The compiled core. Importing any of it loads numba, and compiles whatever is not in the cache."""
