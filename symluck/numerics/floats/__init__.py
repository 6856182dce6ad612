"""Fast values over arrays in floating point, with estimated errors and no proof. Importing this package loads SciPy."""

from symluck.numerics.floats._columns import FloatColumns
