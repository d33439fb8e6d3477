"""Makes the seeds that are put together from other files of the corpus."""
