"""The kinds of errors. Each gives the precision of any L·B·M, and its tests. Nothing else asks which kind is in use."""
