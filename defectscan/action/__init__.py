"""The GitHub Action's scan step. action.yml runs it, with its inputs in the environment."""
