"""The papers' semi-supervised methods as scikit-learn classifiers. A default scan uses none."""
