"""The commands. `catalogue` says which module holds each."""
