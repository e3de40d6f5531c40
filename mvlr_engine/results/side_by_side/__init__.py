"""Several named fits in one table. These are not in the catalogue, whose results are each of one fit."""
