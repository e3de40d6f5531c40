"""One module for each question on the report card, which weighs the statistics and offers remedies."""
