"""What each move of a scored deal was worth. This package loads numba only once a figure is asked for."""
