"""One module for each family of routes. Each parses, calls the service and shapes the answer."""
