"""Fields, options and sentences that several tabs share."""
