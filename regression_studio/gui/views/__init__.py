"""Everything that draws a Frame. `registry` lists the views."""
