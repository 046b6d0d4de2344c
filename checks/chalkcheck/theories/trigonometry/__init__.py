"""Sine, cosine, tangent and arctangent."""
