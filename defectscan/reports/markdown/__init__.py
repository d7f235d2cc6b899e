"""GitHub-flavoured Markdown, for a job summary or a comment on a pull request."""
