"""Pages that work offline: each is one file, with its styles and scripts inlined."""
