"""Repeated measures: the responses are one measure, at several times or under several conditions."""
