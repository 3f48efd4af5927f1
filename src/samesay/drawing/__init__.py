"""Drawing explanations in a terminal, a notebook and a page."""
