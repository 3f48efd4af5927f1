"""Fitting models. Nothing here is needed to run one."""
