"""Tables in and out, and saved folders."""
