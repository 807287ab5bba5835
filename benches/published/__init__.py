"""Puzzles and solutions as SmilingWayne/puzzlekit-dataset writes them."""
