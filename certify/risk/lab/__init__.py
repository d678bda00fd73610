"""The risk lab: `certify risk`, from a query to its tables and plots."""
