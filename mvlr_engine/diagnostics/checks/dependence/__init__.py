"""Whether rows are independent and, if not, whether the cause is time, groups or a missing term."""
