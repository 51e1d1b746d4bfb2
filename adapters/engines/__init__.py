"""Engine processes and the protocol spoken to them."""
