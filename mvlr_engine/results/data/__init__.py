"""The Data tab, which needs no fit."""
