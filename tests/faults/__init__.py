"""A harness that strikes running cups with faults, and checks that nothing is lost."""
