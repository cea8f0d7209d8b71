"""The tabs under the plots: the result, and how to use it."""
