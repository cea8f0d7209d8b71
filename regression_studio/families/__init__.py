"""The kinds of model, one file each. `registry` lists them."""
