"""Small controls that know nothing of regression."""
