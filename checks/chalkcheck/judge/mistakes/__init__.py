"""Whether a step that fails is a slip, and the edit that mends it."""
