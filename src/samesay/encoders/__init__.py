"""From text to token vectors: model folders, graph building and running."""
