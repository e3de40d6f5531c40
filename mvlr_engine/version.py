"""The release number, which exports and saved projects record."""

VERSION = "0.2.0"
