"""What the page alone needs. Its routes, under /page/, may change with it."""
