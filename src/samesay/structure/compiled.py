"""How this package's functions are compiled."""

from numba import njit

kernel = njit(cache=True, nogil=True, error_model="numpy")

# For the parts of an inner loop, where a call, and counting references to its arrays, would cost more than
# the work. Such a function cannot make or return an array.
inlined = njit(cache=True, nogil=True, error_model="numpy", forceinline=True, _nrt=False)
