"""Encoders of any architecture, run from an ONNX export that someone else made."""
