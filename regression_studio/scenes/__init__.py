"""What the views compute, without Qt."""
