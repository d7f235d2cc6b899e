"""The only code that runs git. Apart from `job_clone`, it uses only commands that read."""
