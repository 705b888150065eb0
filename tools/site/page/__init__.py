"""The Python of a page. It runs in Pyodide, with numpy and contourpy as its only libraries."""
