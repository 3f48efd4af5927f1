"""Korean: stems and endings, and the grammar that they spell."""
