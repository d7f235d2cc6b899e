"""The supervised learners that the estimators are built from."""
