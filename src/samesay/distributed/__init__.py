"""Work on many files and many machines. Ray is imported only when a job needs it."""
