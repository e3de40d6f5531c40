"""What is handed to those who do not have the program: a calculator for an operator, a report for a manager."""
