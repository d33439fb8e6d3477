"""The program behind fuzz/campaign."""
