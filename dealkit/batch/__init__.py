"""Running a job over many deals: on threads or a cluster, into a store, files and a summary."""
