"""English: inflections, and the grammar that small words spell."""
