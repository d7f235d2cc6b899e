"""Which lines tests run, from the reports that coverage tools write."""
