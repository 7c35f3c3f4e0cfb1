"""The chapters as programs: where they are, their parameters, and how they are run."""
