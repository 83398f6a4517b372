"""What an agent may do: the file, its checks, and the grants and rights that follow from it."""
